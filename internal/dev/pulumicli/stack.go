// Package pulumicli drives the real Pulumi CLI on a throwaway stack, for the
// end-to-end tests and the examples. The stack has its own Pulumi home and file
// backend, and the CLI cannot reach the internet.
package pulumicli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// StackName is the name of every stack.
const StackName = "test"

// A Stack is one Pulumi project with one stack. It runs one command at a time.
type Stack struct {
	// Dir holds Pulumi.yaml. It is the working directory of the CLI and its plugins.
	Dir string
	// Env holds KEY=value settings for every later command. They win over the defaults.
	Env []string

	root     string
	cli      string
	project  string
	loopback *httptest.Server
	attached map[string]Factory
}

// New makes an empty stack inside root, a folder that the caller removes.
func New(root string) (*Stack, error) {
	cli, err := toolchain.Pulumi.Path()
	if err != nil {
		return nil, err
	}
	return NewWith(cli, root)
}

// NewWith is New for a CLI that the caller has found.
func NewWith(cli, root string) (*Stack, error) {
	s := &Stack{Dir: filepath.Join(root, "project"), root: root, cli: cli, attached: map[string]Factory{}}
	if err := errors.Join(
		writeFile(filepath.Join(s.Dir, "Pulumi."+StackName+".yaml"), "secretsprovider: "+SecretsProvider+"\n"),
		writeFile(s.backendPath("meta.yaml"), "version: 1\n"),
	); err != nil {
		return nil, err
	}
	s.loopback = httptest.NewServer(http.HandlerFunc(serveLoopback))
	return s, nil
}

// Close releases the stack's listener.
func (s *Stack) Close() { s.loopback.Close() }

var projectName = regexp.MustCompile(`(?m)^name: *([\w.-]+)`)

// WriteProgram writes Pulumi.yaml. A program with no name becomes the YAML
// project "test".
func (s *Stack) WriteProgram(program string) error {
	if !projectName.MatchString(program) {
		program = "name: test\nruntime: yaml\n" + program
	}
	s.project = projectName.FindStringSubmatch(program)[1]
	if _, err := os.Stat(s.StatePath()); errors.Is(err, fs.ErrNotExist) {
		// This is what "pulumi stack init" writes, without the cost of a run.
		empty := fmt.Sprintf(`{"version": 3, "checkpoint": {"stack": "organization/%s/%s"}}`, s.project, StackName)
		if err := writeFile(s.StatePath(), empty); err != nil {
			return err
		}
	}
	return writeFile(filepath.Join(s.Dir, "Pulumi.yaml"), program)
}

// CopyProgram copies a project's folder, with its Pulumi.yaml, into Dir.
func (s *Stack) CopyProgram(dir string) error {
	program, err := os.ReadFile(filepath.Join(dir, "Pulumi.yaml"))
	if err != nil {
		return err
	}
	return errors.Join(os.CopyFS(s.Dir, os.DirFS(dir)), s.WriteProgram(string(program)))
}

// Install makes an executable the resource plugin of that name and version.
func (s *Stack) Install(name, version, executable string) error {
	return s.install("resource", name, version, executable)
}

// InstallConverter makes an executable the converter plugin of that name.
func (s *Stack) InstallConverter(name, executable string) error {
	return s.install("converter", name, "1.0.0", executable)
}

func (s *Stack) install(kind, name, version, executable string) error {
	executable, err := filepath.Abs(executable)
	if err != nil {
		return err
	}
	dir := filepath.Join(s.home(), "plugins", kind+"-"+name+"-v"+version)
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	return os.Symlink(executable, filepath.Join(dir, "pulumi-"+kind+"-"+name))
}

func (s *Stack) home() string { return filepath.Join(s.root, "home") }

func (s *Stack) backendPath(parts ...string) string {
	return filepath.Join(s.root, "backend", ".pulumi", filepath.Join(parts...))
}

var ambientSetting = regexp.MustCompile(`^(PULUMI_|TF_|VAULT_|PG[A-Z])`)

func (s *Stack) environment() []string {
	return append(slices.DeleteFunc(os.Environ(), ambientSetting.MatchString),
		"PULUMI_HOME="+s.home(),
		"PULUMI_BACKEND_URL=file://"+filepath.ToSlash(filepath.Join(s.root, "backend")),
		"PULUMI_STACK="+StackName,
		"VAULT_SERVER_URL="+s.loopback.URL, "VAULT_SERVER_TOKEN=throwaway",
		"PULUMI_CONFIG_PASSPHRASE=throwaway", // for a test that writes its own stack settings
		"PULUMI_SKIP_CONFIRMATIONS=true",
		"PULUMI_DEBUG_COMMANDS=true", // for --event-log
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_DISABLE_REGISTRY_RESOLVE=true",
		"PULUMI_IGNORE_AMBIENT_PLUGINS=true",
		"PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS=true",
		"CHECKPOINT_DISABLE=1",
		"AWS_EC2_METADATA_DISABLED=true",
		"HTTPS_PROXY="+s.loopback.URL, "HTTP_PROXY="+s.loopback.URL, "NO_PROXY=", "no_proxy=",
		"GOGC="+cmp.Or(os.Getenv("GOGC"), "400"),
	)
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}
