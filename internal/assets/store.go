// Package assets turns Pulumi's assets and archives into the strings that Terraform providers take:
// a file's path, its text, or its bytes in base64.
package assets

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/shape"
)

// ErrWithheld says that the engine sent only the hash of a file that the store has not seen.
var ErrWithheld = errors.New("the engine did not send its content")

// Store remembers files by their hashes, since Check gets their content and Diff does not. The zero
// value is ready, and it is safe for concurrent use.
type Store struct {
	seen sync.Map // hash to *structpb.Value
	// secret holds the paths to remove at the end. Others stay, for providers that read them in a refresh.
	secret sync.Map
}

// IsFile reports whether a value is an asset or an archive.
func IsFile(v *structpb.Value) bool {
	return prop.Signature(v) == prop.AssetSignature || prop.Signature(v) == prop.ArchiveSignature
}

// Hash returns the engine's hash of a file's content, or "".
func Hash(file *structpb.Value) string { return part(file, "hash") }

// Render returns the string that stands for a file in a field of one form.
func (s *Store) Render(ctx context.Context, file *structpb.Value, form override.File, secret bool) (string, error) {
	if isArchive := prop.Signature(file) == prop.ArchiveSignature; isArchive && !shape.IsArchive(form) {
		return "", errors.New("expected an asset, got an archive")
	} else if !isArchive && shape.IsArchive(form) {
		return "", errors.New("expected an archive, got an asset")
	}
	if hasContent(file) {
		s.seen.Store(Hash(file), file)
	} else if seen, ok := s.seen.Load(Hash(file)); ok {
		file = seen.(*structpb.Value) // nothing else is stored
	} else {
		return "", ErrWithheld
	}
	if form == override.AssetPath || form == override.ArchivePath {
		return s.save(ctx, file, secret)
	}
	var content bytes.Buffer
	switch err := write(ctx, &content, file); {
	case err != nil:
		return "", fmt.Errorf("reading %s: %w", prop.Describe(file), err)
	case form != override.AssetText:
		return base64.StdEncoding.EncodeToString(content.Bytes()), nil
	case !utf8.Valid(content.Bytes()):
		return "", errors.New("the asset is not UTF-8 text")
	}
	return content.String(), nil
}

var plainHash = regexp.MustCompile(`^\w+$`)

// save names the file for its content, as pulumi-terraform-bridge does, so that the provider sees a new
// path exactly when the content is new. It never trusts a file that is there already.
func (s *Store) save(ctx context.Context, file *structpb.Value, secret bool) (string, error) {
	if !plainHash.MatchString(Hash(file)) {
		return "", fmt.Errorf("the engine sent %s with no hash", prop.Describe(file))
	}
	name := "pulumi-asset-" + Hash(file)
	saved, err := os.CreateTemp("", name+"-")
	if err != nil {
		return "", err
	}
	if err := errors.Join(write(ctx, saved, file), saved.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("reading %s: %w", prop.Describe(file), err), os.Remove(saved.Name()))
	}
	path := filepath.Join(os.TempDir(), name)
	if os.Rename(saved.Name(), path) != nil {
		path = saved.Name() // another user has that name
	}
	if secret {
		s.secret.Store(path, true)
	}
	return path, nil
}

// Close removes the files that hold secrets.
func (s *Store) Close() {
	for path := range s.secret.Range {
		_ = os.Remove(path.(string)) // another instance may have been first
	}
}
