package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/phrase"
	loop "github.com/rota/rota/internal/review"
)

// A session is a command at work on the folder, with tools running and perhaps a
// temporary checkout.
type session struct {
	*loop.Loop
	terminal io.Writer // nil if stderr is not one
	spinner  *progressbar.ProgressBar
}

// work opens a loop and calls do with it. An interrupt ends the context that do
// is given instead of the process, so that tools are stopped and nothing is left.
func (f *writerFlags) work(cmd *cobra.Command, do func(context.Context, *session) error) (err error) {
	s, err := f.open(cmd)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	l, err := loop.Open(ctx, s)
	if err != nil {
		return err
	}
	at := &session{Loop: l}
	if l.By = f.someone(); isTerminal(cmd.ErrOrStderr()) {
		at.terminal, l.Progress = cmd.ErrOrStderr(), at.progress
	}
	defer func() {
		at.pause()
		if err != nil && ctx.Err() != nil {
			err = fmt.Errorf("stopped: %w; what was finished is recorded", context.Cause(ctx))
		}
		err = errors.Join(err, l.Close())
	}()
	return do(ctx, at)
}

func (s *session) progress(doing string) {
	if s.spinner == nil {
		s.spinner = progressbar.NewOptions(-1, progressbar.OptionSetWriter(s.terminal), progressbar.OptionSpinnerType(14), progressbar.OptionClearOnFinish())
	}
	s.spinner.Describe(phrase.Clip(escape.Line(doing), 64))
}

// pause clears the progress line, so that something else can be printed.
func (s *session) pause() {
	if s.spinner != nil {
		_ = s.spinner.Finish() // Only a closed terminal fails.
		s.spinner = nil
	}
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
