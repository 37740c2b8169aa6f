package assets_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/assets"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func file(signature, key, value string) *structpb.Value {
	return prop.Object(prop.Fields{
		prop.SignatureKey: structpb.NewStringValue(signature), "hash": structpb.NewStringValue("abc"), key: structpb.NewStringValue(value),
	})
}

func TestEveryKindOfArchiveBecomesAZipOfItsFiles(t *testing.T) {
	site, dir := fstest.MapFS{"inner/page.txt": {Data: []byte("hello")}}, t.TempDir()
	var tarred, gzipped, zipped bytes.Buffer
	tarWriter, gzipWriter, zipWriter := tar.NewWriter(&tarred), gzip.NewWriter(&gzipped), zip.NewWriter(&zipped)
	check(t, errors.Join(tarWriter.AddFS(site), tarWriter.Close(), zipWriter.AddFS(site), zipWriter.Close()))
	_, err := io.Copy(gzipWriter, bytes.NewReader(tarred.Bytes()))
	check(t, errors.Join(err, gzipWriter.Close(), os.CopyFS(filepath.Join(dir, "site"), site), os.CopyFS(dir, fstest.MapFS{
		"site.tar": {Data: tarred.Bytes()}, "site.TGZ": {Data: gzipped.Bytes()}, "site.zip": {Data: zipped.Bytes()},
		"site/.pulumi/state": {},
	})))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()

	for place, key := range map[string]string{
		dir + "/site": "path", dir + "/site.tar": "path", dir + "/site.TGZ": "path", dir + "/site.zip": "path",
		"file://" + dir + "/site.tar": "uri", server.URL + "/site.TGZ?signature=x": "uri",
	} {
		archive := file(prop.ArchiveSignature, key, place)
		nested := prop.Object(prop.Fields{prop.SignatureKey: prop.Get(archive, prop.SignatureKey), "assets": prop.Object(prop.Fields{"under": archive})})
		for name, given := range map[string]*structpb.Value{"inner/page.txt": archive, "under/inner/page.txt": nested} {
			text, err := new(assets.Store).Render(t.Context(), given, override.ArchiveBase64, false)
			check(t, err)
			packed, err := base64.StdEncoding.DecodeString(text)
			check(t, err)
			reader, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
			check(t, err)
			if page, err := fs.ReadFile(reader, name); string(page) != "hello" || bytes.Contains(packed, []byte(".pulumi")) {
				t.Errorf("%s gives %s as %q (%v)", place, name, page, err)
			}
		}
	}
}

func TestAFileThatCannotBePassedSaysWhy(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for want, c := range map[string]struct {
		file *structpb.Value
		form override.File
	}{
		"expected an archive, got an asset": {file(prop.AssetSignature, "text", "a"), override.ArchivePath},
		"expected an asset, got an archive": {file(prop.ArchiveSignature, "path", "a.zip"), override.AssetText},
		"no such file":                      {file(prop.AssetSignature, "path", "missing"), override.AssetPath},
		"must be a folder, or a .zip":       {file(prop.ArchiveSignature, "path", "zip.go"), override.ArchiveBase64},
		"404 Not Found":                     {file(prop.AssetSignature, "uri", server.URL+"/a?signature=x"), override.AssetText},
		assets.ErrWithheld.Error():          {file(prop.AssetSignature, "text", ""), override.AssetText},
	} {
		_, err := new(assets.Store).Render(t.Context(), c.file, c.form, false)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "signature") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestACopyReplacesWhatHadItsName(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	want := filepath.Join(os.TempDir(), "pulumi-asset-abc")
	check(t, os.WriteFile(want, []byte("stale"), 0o644))
	path, err := new(assets.Store).Render(t.Context(), file(prop.AssetSignature, "text", "fresh"), override.AssetPath, false)
	check(t, err)
	content, readErr := os.ReadFile(path)
	info, statErr := os.Stat(path)
	check(t, errors.Join(readErr, statErr))
	if path != want || string(content) != "fresh" || info.Mode().Perm() != 0o600 {
		t.Errorf("%s holds %q with the mode %s", path, content, info.Mode())
	}
}

func TestASecretCopyIsRemovedByItsLastUserAndHealsUntilThen(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var first, second assets.Store
	render := func(store *assets.Store) string {
		path, err := store.Render(t.Context(), file(prop.AssetSignature, "text", "a key"), override.AssetPath, true)
		check(t, err)
		return path
	}
	path := render(&first)
	check(t, os.WriteFile(path, []byte("a kex"), 0o600))
	if content, err := os.ReadFile(render(&first)); string(content) != "a key" {
		t.Errorf("a damaged copy gives %q, %v", content, err)
	}
	render(&second)
	second.Close()
	if content, err := os.ReadFile(path); string(content) != "a key" {
		t.Errorf("after another run has ended, the copy gives %q, %v", content, err)
	}
	first.Close()
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}

func TestADownloadIsMadeOnceAndHeldToItsHash(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var tarred bytes.Buffer
	writer := tar.NewWriter(&tarred)
	check(t, errors.Join(writer.AddFS(fstest.MapFS{"page.txt": {Data: []byte("hello")}}), writer.Close()))
	var downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		_, _ = w.Write(tarred.Bytes())
	}))
	defer server.Close()

	for form, signature := range map[override.File]string{
		override.AssetPath: prop.AssetSignature, override.AssetBase64: prop.AssetSignature, override.AssetText: prop.AssetSignature,
		override.ArchivePath: prop.ArchiveSignature, override.ArchiveBase64: prop.ArchiveSignature,
	} {
		var store assets.Store
		render := func(hashed []byte) error {
			remote := file(signature, "uri", server.URL+"/site.tar")
			remote.GetStructValue().Fields["hash"] = structpb.NewStringValue(fmt.Sprintf("%x", sha256.Sum256(hashed)))
			_, err := store.Render(t.Context(), remote, form, false)
			return err
		}
		check(t, errors.Join(render(tarred.Bytes()), render(tarred.Bytes())))
		if n := downloads.Load(); n != 1 {
			t.Errorf("form %v took %d downloads", form, n)
		}
		if err := render([]byte("what the engine saw")); !errors.Is(err, assets.ErrChanged) {
			t.Errorf("form %v with other content gives %v", form, err)
		}
		downloads.Store(0)
		store.Close()
	}
}
