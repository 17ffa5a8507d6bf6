package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// writerFlags are what the commands that write records share.
type writerFlags struct {
	dir  *string
	by   string
	role rules.Role
}

var roles = []rules.Role{rules.Person, rules.Worker}

func (f *writerFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.by, "by", "", "act as `NAME` (default ROTA_BY, else git's user.email)")
	addChoice(cmd, &f.role, "role", "declare your `ROLE` (default ROTA_ROLE; without it, only a terminal outside CI means person)", roles...)
}

// repo returns the repository of the folder that holds the workspace.
func (f *writerFlags) repo() git.Repo {
	dir, _ := filepath.Abs(*f.dir) // Without a working folder nothing could be opened either.
	return git.In(filepath.Dir(dir))
}

// open settles who is acting, and opens the workspace.
func (f *writerFlags) open(cmd *cobra.Command) (*store.Store, error) {
	if f.by = cmp.Or(strings.TrimSpace(f.by), strings.TrimSpace(os.Getenv("ROTA_BY"))); f.by == "" {
		f.by = strings.TrimSpace(f.repo().UserEmail(cmd.Context()))
	}
	f.by = strings.ToValidUTF8(f.by, "\uFFFD")
	switch declared := os.Getenv("ROTA_ROLE"); {
	case f.role != "":
	case declared != "":
		role, err := oneOf(declared, texts(roles))
		if err != nil {
			return nil, fmt.Errorf("ROTA_ROLE is %q, but %w", declared, err)
		}
		f.role = rules.Role(role)
	case isTerminal(cmd.InOrStdin()) && os.Getenv("CI") == "":
		f.role = rules.Person
	default:
		f.role = rules.Worker
	}
	now, err := clock()
	if err != nil {
		return nil, err
	}
	return store.Open(*f.dir, now)
}

// named insists on a name, for a record whose worth depends on who made it.
func (f *writerFlags) named() error {
	if f.by == "" {
		return errors.New("say who you are with --by NAME, ROTA_BY or git's user.email")
	}
	return nil
}

// someone returns the name, or failing that the account's, for a record that only notes it.
func (f *writerFlags) someone() string {
	if f.by != "" {
		return f.by
	}
	if account, err := user.Current(); err == nil && account.Username != "" {
		return account.Username
	}
	return "an unnamed " + string(f.role)
}

// personOnly blocks a worker from what takes a person's judgement.
func (f *writerFlags) personOnly(action string) error {
	if f.role != rules.Person {
		return store.Block(rules.PersonRequired, "only a person may %s; if you are one, say so with --role person", action)
	}
	return f.named()
}
