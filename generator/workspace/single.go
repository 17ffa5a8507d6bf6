package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rota/rota/rules"
)

// ReadRun reads a run file that stands alone. Its Path is the path as given,
// and locate is as in [rules.Records].
func ReadRun(path string) (file rules.File[rules.Run], locate func(path string, fields []string) []int, err error) {
	file, content, err := readAlone(path, runs)
	return file, func(_ string, fields []string) []int { return locateIn(content, path, fields) }, err
}

// ReadChurn reads a JSON or YAML file that maps scope ids to numbers.
func ReadChurn(path string) (map[string]float64, error) {
	file, _, err := readAlone(path, churn)
	for _, fault := range file.Faults {
		err = errors.Join(err, fmt.Errorf("%s:%d: %s", path, fault.Line, strings.TrimSpace(fault.Field+" "+fault.Message)))
	}
	if err != nil {
		return nil, err
	}
	return *file.Record, nil
}

func readAlone[T any](path string, decode decoder[T]) (file rules.File[T], content []byte, err error) {
	f, err := os.Open(path)
	if err == nil {
		content, err = slurp(f, sizeLimit(path))
	}
	if err == nil {
		file, err = parse(content, path, decode)
	}
	if err != nil {
		return file, nil, describe(path, err)
	}
	file.Path = filepath.ToSlash(path)
	return file, content, nil
}
