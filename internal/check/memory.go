package check

import "sync"

// A Memory keeps what a tool said about a whole project, so that it is not run again for each scope.
// It is valid only while no file changes: after a switch of commits or an edit, use a new one.
// The zero value is ready, and is safe for concurrent use. A nil Memory keeps nothing.
type Memory struct {
	calls sync.Map // from a command to its *rememberedCall
}

// A call is a command of the tool that has ended, and its report.
type call struct {
	process
	report []byte
	temp   string // what {temp} was
}

type rememberedCall struct {
	sync.Mutex
	call *call
}

// recall returns the call that a command made before, or else makes it.
func (m *Memory) recall(command string, run func() (call, error)) (call, error) {
	if m == nil {
		return run()
	}
	value, _ := m.calls.LoadOrStore(command, new(rememberedCall))
	known := value.(*rememberedCall)
	known.Lock()
	defer known.Unlock()
	if known.call == nil {
		made, err := run()
		if err != nil {
			return call{}, err
		}
		known.call = &made
	}
	return *known.call, nil
}
