package git

import (
	"context"
	"strings"
)

// UserEmail returns git's user.email, or "".
func (r Repo) UserEmail(ctx context.Context) string { return r.config(ctx, "--get", "user.email") }

// UserName returns git's user.name, or "".
func (r Repo) UserName(ctx context.Context) string { return r.config(ctx, "--get", "user.name") }

// SigningKey returns git's user.signingkey, or "".
func (r Repo) SigningKey(ctx context.Context) string {
	return r.config(ctx, "--type=path", "--get", "user.signingkey")
}

func (r Repo) config(ctx context.Context, args ...string) string {
	value, _ := r.line(ctx, append([]string{"config"}, args...)...) // It fails if the key is not set.
	return value
}

// A Person is a name, an address or both, in lower case.
type Person struct{ name, email string }

func parseContact(contact string) Person {
	contact = strings.ToLower(strings.TrimSpace(contact))
	if name, email, both := strings.Cut(contact, "<"); both {
		return Person{strings.TrimSpace(name), strings.Trim(email, " >")}
	}
	if strings.Contains(contact, "@") {
		return Person{email: contact}
	}
	return Person{name: contact}
}

// Is reports whether two contacts are one person: by address if both have one,
// and otherwise by name.
func (p Person) Is(other Person) bool {
	if p.email != "" && other.email != "" {
		return p.email == other.email
	}
	return p.name != "" && p.name == other.name
}

// People reads each contact, which is "Name <address>" or either part alone, and maps it by .mailmap.
func (r Repo) People(ctx context.Context, contacts []string) map[string]Person {
	people := map[string]Person{}
	var asked []string
	var input strings.Builder
	for _, contact := range contacts {
		if _, known := people[contact]; known {
			continue
		}
		p := parseContact(contact)
		people[contact] = p
		if p.email != "" && !strings.ContainsAny(contact, "\r\n") {
			asked = append(asked, contact)
			input.WriteString(p.name + " <" + p.email + ">\n")
		}
	}
	if len(asked) == 0 {
		return people
	}
	out, _ := r.outputWithInput(ctx, input.String(), "check-mailmap", "--stdin") // It fails outside a repository, which has no .mailmap.
	if mapped := strings.Split(strings.TrimSuffix(out, "\n"), "\n"); out != "" && len(mapped) == len(asked) {
		for i, contact := range asked {
			people[contact] = parseContact(mapped[i])
		}
	}
	return people
}
