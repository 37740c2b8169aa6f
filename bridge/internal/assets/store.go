// Package assets turns Pulumi's assets and archives into the strings that Terraform providers take:
// a file's path, its text, or its bytes in base64.
package assets

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"sync"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// ErrWithheld says that the engine sent only the hash of a file that the store has not seen.
var ErrWithheld = errors.New("the engine did not send its content")

// Store remembers files by their hashes, since Check gets their content and Diff does not. The zero
// value is ready, and it is safe for concurrent use.
type Store struct {
	seen sync.Map // hash to *structpb.Value
	// fetched has the strings that took a download, so that a run fetches each once.
	fetched sync.Map // rendering to string
	copies  sync.Map // hash to *diskCopy
}

type rendering struct {
	hash string
	form override.File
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
	key := rendering{Hash(file), form}
	if text, ok := s.fetched.Load(key); ok {
		return text.(string), nil
	}
	text, err := inline(ctx, file, form)
	if err == nil && key.hash != "" && isRemote(file) {
		s.fetched.Store(key, text)
	}
	return text, err
}

// inline returns a file's content as text or in base64.
func inline(ctx context.Context, file *structpb.Value, form override.File) (string, error) {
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
