package upstreamdocs

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

const (
	pulumiRegistry    = "https://www.pulumi.com/registry/packages/"
	terraformRegistry = "https://registry.terraform.io"
	terraformSite     = "https://www.terraform.io"
)

var escapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "`", "%60", `\`, "")

// destination returns where a link should lead from a Pulumi page, or "" if nowhere, and the member that is there.
func (w *writer) destination(at place, written string) (string, *surface.Member) {
	link, err := url.Parse(written)
	if err != nil || link.Path == "" && link.Host == "" && link.Scheme != "mailto" {
		return "", nil // an anchor is on a part of the page that is laid out anew
	}
	if file, own := w.ownPage(at, link); own {
		if m := w.memberOn(file); m != nil {
			return w.registryPage(m), m
		}
		if address := w.otherPage(file, link.Fragment); address != "" || !link.IsAbs() {
			return escapes.Replace(address), nil
		}
	}
	switch {
	case link.Scheme == "http" || link.Scheme == "https" || link.Scheme == "mailto":
	case link.IsAbs():
		return "", nil
	case link.Host != "":
		written = "https:" + written
	case strings.HasPrefix(link.Path, "/providers/"):
		written = terraformRegistry + written
	default:
		written = terraformSite + written
	}
	return escapes.Replace(written), nil
}

// ownPage returns the file that a link names in the provider's own docs folder, if it leads there.
func (w *writer) ownPage(at place, link *url.URL) (string, bool) {
	if link.Host == "" && link.Scheme == "" && !strings.HasPrefix(link.Path, "/") {
		from := "."
		if at.member != nil {
			from = [...]string{"resources", "data-sources", "ephemeral-resources", "functions", "actions"}[at.member.Kind]
		}
		return strings.TrimPrefix(path.Join("/docs", from, link.Path), "/docs"), true
	}
	if link.Host != "" && !strings.HasSuffix("."+link.Host, ".terraform.io") {
		return "", false
	}
	switch steps := append(strings.Split(strings.Trim(link.Path, "/"), "/"), "", "", "", "", ""); {
	case steps[0] == "docs" && steps[1] == "providers" && steps[2] == w.Provider:
		return path.Join(steps[3:]...), true
	case steps[0] == "providers" && steps[2] == w.Provider && steps[4] == "docs":
		return path.Join(steps[5:]...), true
	}
	return "", false
}

// memberOn returns the member whose page a file is by its name, or nil.
func (w *writer) memberOn(file string) *surface.Member {
	kind, known := folderKinds[path.Base(path.Dir(file))]
	if s := cmp.Or(w.subjects[keyOf(kind, w.Provider+"_"+stem(file))], w.subjects[keyOf(kind, stem(file))]); known && s != nil {
		return s.member
	}
	return nil
}

// otherPage returns the address of a guide or of the index, or "".
func (w *writer) otherPage(file, fragment string) string {
	dir, name := path.Base(path.Dir(file)), stem(file)
	if fragment != "" {
		fragment = "#" + fragment
	}
	switch steps := strings.Split(w.Address, "/"); {
	case dir == "guides" && len(steps) >= 2:
		guide, _, _ := strings.Cut(path.Base(file), ".")
		return terraformRegistry + "/providers/" + path.Join(steps[len(steps)-2:]...) + "/latest/docs/guides/" + guide + fragment
	case (dir == "." || dir == "/") && (name == "" || name == "/" || name == "index"):
		return pulumiRegistry + w.Name + "/" + fragment
	}
	return ""
}

// registryPage follows the Registry's own rules, by which a member gives way to a module of its name.
func (w *writer) registryPage(m *surface.Member) string {
	module, name := shape.SplitToken(strings.ToLower(m.Token))
	if module == "index" {
		module = ""
	}
	switch {
	case name == "index" && m.Kind == shape.Resource:
		name = "--" + name
	case w.modules[path.Join(module, name)] && m.Kind == shape.Resource:
		name = "res-" + name
	case w.modules[path.Join(module, name)]:
		name = "fn-" + name
	}
	return pulumiRegistry + path.Join(w.Name, "api-docs", module, name) + "/"
}
