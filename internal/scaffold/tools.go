package scaffold

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/detect"
	"github.com/rota/rota/internal/presets"
)

// A Tool is what init saw when it started the tool of a check.
type Tool struct {
	Check   string
	Source  string // the file that shows that the project uses it
	Version string // "" if it did not start, or does not say
	Problem string // why it cannot run as the project runs it; "" if it can
	Advice  string // the command that installs it, if there is a problem
}

// startTimeout is long enough for a cold start of Node.js or Python. Building a Go tool may take longer.
const startTimeout = 20 * time.Second

var errSlowStart = errors.New("time is up")

// startTools starts each copy of the checks' tools, several at a time. It runs none of the checks.
func (in *initializer) startTools(ctx context.Context, found []detect.Check, files []string) (tools []Tool, err error) {
	const atOnce = 8
	var group errgroup.Group
	group.SetLimit(atOnce)
	var started []*Tool
	for _, f := range found {
		c, err := check.Resolve(f.Name, in.Plan.Config)
		if err != nil {
			return nil, errors.Join(err, group.Wait())
		}
		for _, installed := range f.Copies {
			tool := &Tool{Check: f.Name, Source: f.Source}
			started = append(started, tool)
			outside := func(file string) bool { return installed.Dir != "." && !strings.HasPrefix(file, installed.Dir+"/") }
			target := check.Target{Dir: in.root, Prefix: in.prefix, Tree: files, Files: slices.DeleteFunc(slices.Clone(files), outside)}
			group.Go(func() error {
				tool.start(ctx, c, target, installed)
				return context.Cause(ctx)
			})
		}
	}
	err = group.Wait()
	for _, tool := range started {
		if !slices.Contains(tools, *tool) {
			tools = append(tools, *tool)
		}
	}
	return tools, err
}

func (t *Tool) start(ctx context.Context, c *check.Check, target check.Target, installed detect.Copy) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errSlowStart)
	defer cancel()
	printed, err := c.Start(ctx, target, presets.ToolNamed(c.Preset()).Install.Probe)
	switch {
	case errors.Is(err, errSlowStart):
		t.Problem = fmt.Sprintf("it did not answer in %s; if it is still to be downloaded or built, the first run does that", startTimeout)
		return
	case errors.Is(err, check.ErrNoTool):
		t.Problem = "not found, in the project or on PATH"
		if program := strings.TrimSuffix(err.Error(), " "+check.ErrNoTool.Error()); program != c.Preset() {
			t.Problem = program + " was " + t.Problem
		}
	case err != nil:
		t.Problem = strings.TrimPrefix(err.Error(), "its version command failed: ")
	default:
		t.Version, t.Problem = detect.VersionIn(printed), installed.Mismatch(printed)
	}
	if t.Problem != "" {
		t.Advice = installed.Advice
	}
}
