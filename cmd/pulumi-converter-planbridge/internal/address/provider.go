package address

import (
	"errors"
	"path"
	"regexp"
	"strings"
)

// Provider is the address of one provider block.
type Provider struct {
	// Module is empty for the root.
	Module string
	// Source is such as registry.example/acme/pet.
	Source string
	// Alias is empty for a module's default. OpenTofu's can have a Key, with its brackets.
	Alias, Key string
}

const (
	modules = `((?:module\.[\p{L}\p{Nd}_-]+\.)*)`
	alias   = `([\p{L}_][\p{L}\p{Nd}_-]*)(\[".*"\])?`
)

var (
	providerInState = regexp.MustCompile(`^` + modules + `provider\["([^"/]+/[^"/]+/[^"/]+)"\](?:\.` + alias + `)?$`)
	providerInStack = regexp.MustCompile(`^` + modules + `provider(?:\.` + alias + `)?$`)
	aliasAlone      = regexp.MustCompile(`^` + alias + `$`)
)

// ParseProvider reads a provider as a state has it.
func ParseProvider(text string) (Provider, error) {
	m := providerInState.FindStringSubmatch(text)
	if m == nil {
		return Provider{}, errors.New("its provider has no source address, so the state is damaged or from before Terraform 0.13; " +
			"`terraform apply -refresh-only` writes an old one anew")
	}
	return Provider{strings.TrimSuffix(m[1], "."), m[2], m[3], m[4]}, nil
}

func (p Provider) String() string {
	return strings.TrimSuffix(within(p.Module, `provider["`+p.Source+`"].`+p.Alias), ".") + p.Key
}

// Name returns the provider's own name, such as pet.
func (p Provider) Name() string { return path.Base(p.Source) }

// IsDefault reports whether Pulumi's default provider stands for the block.
func (p Provider) IsDefault() bool { return p.Module == "" && p.Alias == "" }

// The engine takes every provider whose name starts so for a default one.
const defaultPrefix = "default"

// PulumiName returns the name of the explicit provider that stands for the block.
func (p Provider) PulumiName() string {
	if p.Module == "" && p.Alias != "provider" && !strings.HasPrefix(p.Alias, defaultPrefix) {
		return p.Alias + p.Key
	}
	return strings.TrimSuffix(within(p.Module, "provider."+p.Alias), ".") + p.Key
}

// ProviderOf returns the block for a provider's name in a stack.
func ProviderOf(source, pulumiName string) Provider {
	if pulumiName == defaultPrefix || strings.HasPrefix(pulumiName, defaultPrefix+"_") {
		return Provider{Source: source}
	}
	if m := providerInStack.FindStringSubmatch(pulumiName); m != nil && pulumiName != "provider" {
		return Provider{strings.TrimSuffix(m[1], "."), source, m[2], m[3]}
	}
	if m := aliasAlone.FindStringSubmatch(pulumiName); m != nil {
		return Provider{Source: source, Alias: m[1], Key: m[2]}
	}
	return Provider{Source: source, Alias: Identifier(pulumiName)}
}

// SameSource compares source addresses without their registries, which Terraform and OpenTofu do not share.
func SameSource(a, b string) bool {
	tail := func(source string) string { return path.Base(path.Dir(source)) + "/" + path.Base(source) }
	return strings.EqualFold(tail(a), tail(b))
}
