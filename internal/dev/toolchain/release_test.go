package toolchain

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

// The layout is that of the .goreleaser.yml in each of the two repositories.
const (
	cliFolder     = "/pulumi/releases/download/v" + pulumiVersion
	cliArchive    = cliFolder + "/pulumi-v" + pulumiVersion + "-linux-x64.tar.gz"
	cliChecksums  = cliFolder + "/pulumi-" + pulumiVersion + "-checksums.txt"
	hostFolder    = "/pulumi-yaml/releases/download/v" + pulumiYAMLVersion
	hostArchive   = hostFolder + "/pulumi-language-yaml-v" + pulumiYAMLVersion + "-linux-amd64.tar.gz"
	hostChecksums = hostFolder + "/pulumi-yaml-" + pulumiYAMLVersion + "-checksums.txt"
)

// releaseHost serves files by their paths.
type releaseHost struct {
	files map[string][]byte
	// cut is the path of a file whose download breaks off.
	cut      string
	requests atomic.Int32
}

func newReleaseHost(t *testing.T) *releaseHost {
	h := &releaseHost{files: map[string][]byte{}}
	h.publish(cliArchive, cliChecksums, tarball(t, plainFile("pulumi/pulumi-language-yaml"), plainFile("pulumi/pulumi")))
	h.publish(hostArchive, hostChecksums, tarball(t, plainFile("README.md"), plainFile("pulumi-language-yaml")))
	return h
}

func (h *releaseHost) publish(archive, checksums string, content []byte) {
	h.files[archive] = content
	h.files[checksums] = fmt.Appendf(nil, "%x  %s.sig\n%x  %[2]s\n", sha256.Sum256(nil), path.Base(archive), sha256.Sum256(content))
}

func (h *releaseHost) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.requests.Add(1)
	content, found := h.files[r.URL.Path]
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	if r.URL.Path == h.cut {
		content = content[:len(content)/2]
	}
	_, _ = w.Write(content) // the client reports what it misses
}

// pulumi returns the tool as it is set up from this host, or else by the given routes.
func (h *releaseHost) pulumi(t *testing.T, others ...route) *Tool {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return &Tool{
		name: Pulumi.name, version: Pulumi.version, companions: Pulumi.companions,
		routes: append([]route{pulumiReleases(server.URL, "linux", "amd64")}, others...),
	}
}

func plainFile(name string) *tar.Header { return &tar.Header{Name: name, Size: int64(len(name))} }

// tarball gives each plain file its own name as content.
func tarball(t *testing.T, headers ...*tar.Header) []byte {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	files := tar.NewWriter(compressed)
	for _, header := range headers {
		must(t, files.WriteHeader(header))
		_, err := files.Write([]byte(header.Name)[:header.Size])
		must(t, err)
	}
	must(t, errors.Join(files.Close(), compressed.Close()))
	return archive.Bytes()
}

var built = route{install: func(dir string) error {
	bin := filepath.Join(dir, "bin")
	return errors.Join(os.MkdirAll(dir, 0o755), os.Mkdir(bin, 0o755), // fails if a download has left anything
		os.WriteFile(filepath.Join(bin, "pulumi"), []byte("built"), 0o755),
		os.WriteFile(filepath.Join(bin, "pulumi-language-yaml"), []byte("built"), 0o755))
}}

// wantInstalled checks the content of the CLI and of its host.
func wantInstalled(t *testing.T, tool *Tool, cli, host string) {
	t.Helper()
	executable, err := tool.Path()
	must(t, err)
	for name, want := range map[string]string{"pulumi": cli, "pulumi-language-yaml": host} {
		got, err := os.ReadFile(filepath.Join(filepath.Dir(executable), name))
		if must(t, err); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func allowDownloads(t *testing.T) {
	isolate(t)
	t.Setenv(Pulumi.Variable(), "")
	t.Setenv(downloadVariable, "")
}

func TestAReleaseIsDownloadedOnceAndNotBuilt(t *testing.T) {
	allowDownloads(t)
	h := newReleaseHost(t)
	h.files[cliChecksums] = bytes.ReplaceAll(h.files[cliChecksums], []byte("\n"), []byte("\r\n\r\n"))
	for range 2 {
		wantInstalled(t, h.pulumi(t, built), "pulumi/pulumi", "pulumi-language-yaml")
	}
	if n := h.requests.Load(); n != 4 {
		t.Errorf("two archives and their checksums took %d requests", n)
	}
}

func TestAFaultyReleaseIsRefusedAndPulumiIsBuilt(t *testing.T) {
	for want, spoil := range map[string]func(*releaseHost){
		"x64.tar.gz has the checksum":   func(h *releaseHost) { h.files[cliArchive] = tarball(t, plainFile("pulumi/pulumi")) },
		"amd64.tar.gz has the checksum": func(h *releaseHost) { h.files[hostArchive] = h.files[hostArchive][:40] },
		"x64.tar.gz: unexpected EOF":    func(h *releaseHost) { h.cut = cliArchive },
		"amd64.tar.gz: 404":             func(h *releaseHost) { delete(h.files, hostArchive) },
		"checksums.txt: 404":            func(h *releaseHost) { delete(h.files, cliChecksums) },
		"checksums.txt does not list":   func(h *releaseHost) { h.files[cliChecksums] = []byte("<html>Sign in</html>") },
		"gzip: invalid header":          func(h *releaseHost) { h.publish(cliArchive, cliChecksums, []byte("this is no archive")) },
		"holds no file pulumi/pulumi": func(h *releaseHost) {
			link := &tar.Header{Name: "pulumi/pulumi", Typeflag: tar.TypeSymlink, Linkname: "../pulumi"}
			h.publish(cliArchive, cliChecksums, tarball(t, link, plainFile("../pulumi/pulumi"), plainFile("/pulumi/pulumi")))
		},
	} {
		t.Run(want, func(t *testing.T) {
			allowDownloads(t)
			h := newReleaseHost(t)
			spoil(h)
			if _, err := h.pulumi(t).Path(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("with no other route, the error is %v", err)
			}
			wantInstalled(t, h.pulumi(t, built), "built", "built")
		})
	}
}

func TestAnArchiveWritesNothingButItsExecutable(t *testing.T) {
	top := t.TempDir()
	h := newReleaseHost(t)
	h.publish(cliArchive, cliChecksums, tarball(t,
		plainFile("../../outside"), plainFile(filepath.Join(top, "absolute")),
		&tar.Header{Name: "pulumi", Typeflag: tar.TypeSymlink, Linkname: top}, plainFile("pulumi/pulumi")))
	must(t, h.pulumi(t).routes[0].install(filepath.Join(top, "cache")))
	var written []string
	must(t, fs.WalkDir(os.DirFS(top), ".", func(name string, _ fs.DirEntry, err error) error {
		written = append(written, name)
		return err
	}))
	if want := []string{".", "cache", "cache/bin", "cache/bin/pulumi", "cache/bin/pulumi-language-yaml"}; !slices.Equal(written, want) {
		t.Errorf("got %q, want %q", written, want)
	}
}

func TestWithDownloadsOffNothingIsAsked(t *testing.T) {
	if os.Getenv(downloadVariable) == "" {
		t.Errorf("a test runs with no %s, and would download", downloadVariable)
	}
	for _, off := range []string{"false", "0", "off"} {
		allowDownloads(t)
		t.Setenv(downloadVariable, off)
		h := newReleaseHost(t)
		if wantInstalled(t, h.pulumi(t, built), "built", "built"); h.requests.Load() > 0 {
			t.Errorf("with %q the host was asked", off)
		}
	}
}
