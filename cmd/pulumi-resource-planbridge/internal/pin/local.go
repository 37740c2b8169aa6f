package pin

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	goversion "github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// FilePrefix starts the name of a provider's executable.
const FilePrefix = "terraform-provider-"

var (
	releaseName = regexp.MustCompile(`^(?:` + FilePrefix + `)?(.*?)(?:_v?(\d+\.\d+\.\d+[^_]*?))?(?:_x\d+)?(?:\.exe)?$`)
	// Terraform's own folders and unpacked mirrors end in HOST/NAMESPACE/NAME/VERSION/PLATFORM/FILE.
	installedPath = regexp.MustCompile(`([^/]+\.[^/]+/[^/]+/[^/]+)/(\d+\.\d+\.\d+[^/]*)/` + thisPlatform + `/[^/]+$`)
)

// Local pins an executable on this machine. An empty address or version is read from its path.
func Local(path, address, version string) (Pin, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = exec.LookPath(path)
	}
	if err != nil {
		return Pin{}, fmt.Errorf("cannot run the Terraform provider: %w", err)
	}
	target, _ := filepath.EvalSymlinks(path) // empty at worst
	for _, telling := range []string{path, target} {
		if parts := installedPath.FindStringSubmatch(filepath.ToSlash(telling)); parts != nil {
			address, version = cmp.Or(address, parts[1]), cmp.Or(version, parts[2])
		}
	}
	parts := releaseName.FindStringSubmatch(strings.ToLower(filepath.Base(path)))
	p := Pin{Address: cmp.Or(address, "hashicorp/"+parts[1]), Platform: thisPlatform, Path: path}
	if _, err := tfaddr.ParseProviderSource(p.Address); err != nil {
		return Pin{}, fmt.Errorf("%q is no provider address; give one with --address NAMESPACE/NAME: %w", p.Address, err)
	}
	exact, err := goversion.NewSemver(cmp.Or(version, parts[2], NoVersion))
	if err != nil || len(exact.Segments()) > 3 {
		return Pin{}, fmt.Errorf("%q is not a version such as 1.2.3", cmp.Or(version, parts[2]))
	}
	p.Version = exact.String()
	if relative, err := filepath.Rel(projectRoot(), path); err == nil && filepath.IsLocal(relative) {
		p.Path = filepath.ToSlash(relative)
	}
	p.Checksum, err = checksum(path)
	return p, err
}

func inProject(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(projectRoot(), path)
}

// projectRoot returns the folder of Pulumi.yaml. The engine runs plugins there or in a folder below.
func projectRoot() string {
	if file := NearestFile("Pulumi"); file != "" {
		return filepath.Dir(file)
	}
	start, _ := os.Getwd()
	return start
}

// NearestFile looks in the working directory and above for a file of Pulumi's, in any of its formats, by
// its name without the extension. It returns "" if there is none.
func NearestFile(names ...string) string {
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range names {
			for _, extension := range []string{".yaml", ".yml", ".json"} {
				file := filepath.Join(dir, name+extension)
				if _, err := os.Stat(file); err == nil {
					return file
				}
			}
		}
	}
	return ""
}
