package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"time"
)

// A file is an entry of an archive.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// Every entry has this time, so that one commit always gives the same archives.
var entryTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// pack puts files into a folder, in the kind of archive that is usual on the platform.
func (p platform) pack(folder string, files []file) (name string, archive []byte, err error) {
	var out bytes.Buffer
	if p.os == "windows" {
		name, err = folder+".zip", writeZip(&out, folder, files)
	} else {
		name, err = folder+".tar.gz", writeTarGz(&out, folder, files)
	}
	return name, out.Bytes(), err
}

func writeZip(out io.Writer, folder string, files []file) error {
	archive := zip.NewWriter(out)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: entryTime}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeTarGz(out io.Writer, folder string, files []file) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: entryTime}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
