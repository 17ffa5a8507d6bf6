package git

import (
	"context"
	"strings"
)

// UserEmail returns git's user.email, or "".
func (r Repo) UserEmail(ctx context.Context) string {
	email, _ := r.line(ctx, "config", "--get", "user.email") // It fails when there is none.
	return email
}

// UserName returns git's user.name, or "".
func (r Repo) UserName(ctx context.Context) string {
	name, _ := r.line(ctx, "config", "--get", "user.name")
	return name
}

// A Person is a name, an address or both, in lower case.
type Person struct{ name, email string }

// Person reads "Name <address>", or either part alone, through .mailmap.
func (r Repo) Person(ctx context.Context, contact string) Person {
	p := parseContact(contact)
	if p.email == "" {
		return p
	}
	// Outside a repository there is no .mailmap to consider.
	if mapped, err := r.line(ctx, "check-mailmap", "--", p.name+" <"+p.email+">"); err == nil {
		return parseContact(mapped)
	}
	return p
}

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

// People is [Repo.Person] for many contacts at once.
func (r Repo) People(ctx context.Context, contacts []string) map[string]Person {
	people := map[string]Person{}
	var asked, lines []string
	for _, contact := range contacts {
		if _, known := people[contact]; known {
			continue
		}
		p := parseContact(contact)
		if people[contact] = p; p.email != "" && !strings.ContainsAny(contact, "\r\n") {
			asked, lines = append(asked, contact), append(lines, p.name+" <"+p.email+">")
		}
	}
	out, _ := r.fed(ctx, lines, "check-mailmap", "--stdin") // As in Person, there may be no .mailmap to consider.
	if mapped := strings.Split(strings.TrimSuffix(out, "\n"), "\n"); out != "" && len(mapped) == len(asked) {
		for i, contact := range asked {
			people[contact] = parseContact(mapped[i])
		}
	}
	return people
}

// SigningKey returns git's user.signingkey, or "".
func (r Repo) SigningKey(ctx context.Context) string {
	key, _ := r.line(ctx, "config", "--type=path", "--get", "user.signingkey") // It fails when there is none.
	return key
}
