package assets

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

type format uint8

const (
	unknownFormat format = iota
	listFormat
	folderFormat
	zipFormat
	tarFormat
	gzippedTarFormat
)

func formatOf(archive *structpb.Value) format {
	if prop.Get(archive, "assets") != nil {
		return listFormat
	}
	name, remote, err := location(archive)
	if remote != nil {
		name = remote.Path
	} else if info, statErr := os.Stat(name); err == nil && statErr == nil && info.IsDir() {
		return folderFormat
	}
	switch name = strings.ToLower(name); {
	case strings.HasSuffix(name, ".zip"), strings.HasSuffix(name, ".jar"):
		return zipFormat
	case strings.HasSuffix(name, ".tar"):
		return tarFormat
	case strings.HasSuffix(name, ".tgz"), strings.HasSuffix(name, ".tar.gz"):
		return gzippedTarFormat
	}
	return unknownFormat
}

// zipper writes the same bytes for the same names and contents, which is all that the engine's hash
// covers. A time or a mode from this machine would show as a change on another.
type zipper struct {
	*zip.Writer
	written map[string]bool
}

func writeZip(ctx context.Context, to io.Writer, archive *structpb.Value) error {
	z := zipper{zip.NewWriter(to), map[string]bool{}}
	if err := z.archive(ctx, "", archive); err != nil {
		return err
	}
	return z.Close()
}

// add keeps the first of two files with one name, as the engine does.
func (z zipper) add(name string, open func() (io.ReadCloser, error)) error {
	if z.written[name] {
		return nil
	}
	z.written[name] = true
	from, err := open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)})
	if err == nil {
		_, err = io.Copy(to, from)
	}
	return err
}

func (z zipper) archive(ctx context.Context, under string, archive *structpb.Value) error {
	format := formatOf(archive)
	switch format {
	case listFormat:
		return z.list(ctx, under, prop.Get(archive, "assets").GetStructValue().GetFields())
	case folderFormat:
		folder, _, _ := location(archive)
		return z.folder(under, os.DirFS(folder))
	}
	from, err := open(ctx, archive)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := z.unpack(under, format, from); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, from) // a tar file has padding, and the hash is checked at the very end
	return err
}

func (z zipper) unpack(under string, format format, from io.Reader) error {
	switch format {
	case zipFormat:
		return z.zip(under, from)
	case tarFormat:
		return z.tar(under, from)
	case gzippedTarFormat:
		plain, err := gzip.NewReader(from)
		if err != nil {
			return err
		}
		return z.tar(under, plain)
	}
	return errors.New("an archive must be a folder, or a .zip, .jar, .tar, .tgz or .tar.gz file")
}

func (z zipper) list(ctx context.Context, under string, files prop.Fields) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var err error
		switch file, name := prop.Plain(files[name]), path.Join(under, name); prop.Signature(file) {
		case prop.ArchiveSignature:
			err = z.archive(ctx, name, file)
		case prop.AssetSignature:
			err = z.add(name, func() (io.ReadCloser, error) { return open(ctx, file) })
		default:
			err = errors.New("an archive holds only assets and archives")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// folder takes what the engine hashes: no .pulumi folder, and no link to a folder.
func (z zipper) folder(under string, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".pulumi" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".pulumi":
			return nil
		}
		if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
			return err
		}
		return z.add(path.Join(under, name), func() (io.ReadCloser, error) { return files.Open(name) })
	})
}

func (z zipper) zip(under string, from io.Reader) error {
	whole, err := io.ReadAll(from)
	if err != nil {
		return err
	}
	reader, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		return err
	}
	for _, file := range reader.File {
		if file.FileInfo().IsDir() {
			continue
		}
		if err := z.add(path.Join(under, file.Name), file.Open); err != nil {
			return err
		}
	}
	return nil
}

func (z zipper) tar(under string, from io.Reader) error {
	reader := tar.NewReader(from)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = z.add(path.Join(under, header.Name), func() (io.ReadCloser, error) { return io.NopCloser(reader), nil })
		}
		if err != nil {
			return err
		}
	}
}
