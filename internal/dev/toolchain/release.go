package toolchain

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// downloadVariable, when false, has Pulumi built and not downloaded.
const downloadVariable = "PLANBRIDGE_DOWNLOAD_PULUMI"

// A test downloads nothing unless it is told to, nor do the programs that it starts.
func init() {
	if testing.Testing() && os.Getenv(downloadVariable) == "" {
		_ = os.Setenv(downloadVariable, "false") // fails only for a malformed name
	}
}

// downloadsAreOn takes a value that is no boolean, such as "off", for false.
func downloadsAreOn() bool {
	setting := os.Getenv(downloadVariable)
	on, _ := strconv.ParseBool(setting)
	return on || setting == ""
}

// A release is one executable in a published archive.
type release struct {
	// folder is the address of the archive, and of the file in which sha256sum lists it.
	folder, archive, checksums string
	// member is the executable's path in the archive.
	member string
}

// pulumiReleases downloads the CLI and its YAML host. The CLI's archive has a
// host too, but of another version than the build gives. The installer in
// Pulumi's SDK is of no use here, as it runs a script that it does not verify.
func pulumiReleases(owner, system, processor string) route {
	cli := release{
		folder:    owner + "/pulumi/releases/download/v" + pulumiVersion,
		archive:   fmt.Sprintf("pulumi-v%s-%s-%s.tar.gz", pulumiVersion, system, strings.Replace(processor, "amd64", "x64", 1)),
		checksums: "pulumi-" + pulumiVersion + "-checksums.txt",
		member:    "pulumi/pulumi",
	}
	host := release{
		folder:    owner + "/pulumi-yaml/releases/download/v" + pulumiYAMLVersion,
		archive:   fmt.Sprintf("pulumi-language-yaml-v%s-%s-%s.tar.gz", pulumiYAMLVersion, system, processor),
		checksums: "pulumi-yaml-" + pulumiYAMLVersion + "-checksums.txt",
		member:    "pulumi-language-yaml",
	}
	return route{how: "from Pulumi's releases", shortcut: true, install: func(dir string) error {
		bin := filepath.Join(dir, "bin")
		if err := os.MkdirAll(bin, 0o755); err != nil {
			return err
		}
		if err := cli.install(bin); err != nil {
			return err
		}
		return host.install(bin)
	}}
}

// install unpacks nothing before the whole archive is verified.
func (r release) install(bin string) error {
	listing, err := download(r.folder+"/"+r.checksums, time.Minute)
	if err != nil {
		return err
	}
	want, listed := checksumOf(r.archive, string(listing))
	if !listed {
		return fmt.Errorf("%s does not list %s", r.checksums, r.archive)
	}
	archive, err := download(r.folder+"/"+r.archive, 15*time.Minute)
	if err != nil {
		return err
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(archive)); !strings.EqualFold(got, want) {
		return fmt.Errorf("%s has the checksum %s, but %s lists %s", r.archive, got, r.checksums, want)
	}
	if err := unpack(archive, r.member, filepath.Join(bin, path.Base(r.member))); err != nil {
		return fmt.Errorf("unpacking %s: %w", r.archive, err)
	}
	return nil
}

func download(address string, limit time.Duration) ([]byte, error) {
	response, err := (&http.Client{Timeout: limit}).Get(address)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", address, response.Status)
	}
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	return content, nil
}

func checksumOf(name, listing string) (checksum string, listed bool) {
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) == 2 && fields[1] == name {
			return fields[0], true
		}
	}
	return "", false
}

// unpack takes one plain file from an archive. No path or link in there has a
// say in what is written.
func unpack(archive []byte, member, executable string) error {
	uncompressed, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for files := tar.NewReader(uncompressed); ; {
		header, err := files.Next()
		switch {
		case errors.Is(err, io.EOF):
			return fmt.Errorf("it holds no file %s", member)
		case err != nil:
			return err
		case header.Typeflag != tar.TypeReg || path.Clean(header.Name) != member:
			continue
		}
		file, err := os.OpenFile(executable, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, files)
		return errors.Join(err, file.Close())
	}
}
