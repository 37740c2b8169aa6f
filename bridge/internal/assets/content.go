package assets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// The engine leaves out an empty text, so only its hash tells it from one that was withheld.
const hashOfNothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

func part(file *structpb.Value, name string) string { return prop.Get(file, name).GetStringValue() }

// hasContent reports whether the engine sent more than the hash.
func hasContent(file *structpb.Value) bool {
	hash := part(file, "hash")
	return hash == "" || hash == hashOfNothing || prop.Get(file, "assets") != nil ||
		part(file, "text") != "" || part(file, "path") != "" || part(file, "uri") != ""
}

// location returns where an asset or an archive is kept: a local path, or else an address to fetch.
func location(file *structpb.Value) (path string, remote *url.URL, err error) {
	uri := part(file, "uri")
	if uri == "" {
		return part(file, "path"), nil, nil
	}
	switch address, err := url.Parse(uri); {
	case err != nil:
		return "", nil, errors.New("its address is not a URL")
	case address.Scheme == "file":
		return filepath.FromSlash(address.Path), nil, nil
	default:
		return "", address, nil
	}
}

// isRemote reports whether any part of a file has to be downloaded.
func isRemote(file *structpb.Value) bool {
	for _, member := range prop.Get(file, "assets").GetStructValue().GetFields() {
		if isRemote(prop.Plain(member)) {
			return true
		}
	}
	_, remote, _ := location(file) // open reports a bad address
	return remote != nil
}

// ErrChanged says that a file is not what the engine previewed and stores as the input.
var ErrChanged = errors.New("its content has changed since Pulumi took its hash; run the command again, with content that holds still")

// open reads an asset, or an archive that is one file. The engine's hash of those is that of their bytes,
// and the reader fails at its end if they have another.
func open(ctx context.Context, file *structpb.Value) (io.ReadCloser, error) {
	from, err := openUnchecked(ctx, file)
	if err != nil || len(Hash(file)) != len(hashOfNothing) || part(file, "text") != "" {
		return from, err
	}
	return checkedReader{from, sha256.New(), Hash(file)}, nil
}

type checkedReader struct {
	io.ReadCloser
	sum  hash.Hash
	want string
}

func (r checkedReader) Read(into []byte) (int, error) {
	n, err := r.ReadCloser.Read(into)
	r.sum.Write(into[:n])
	if errors.Is(err, io.EOF) && hex.EncodeToString(r.sum.Sum(nil)) != r.want {
		err = ErrChanged
	}
	return n, err
}

func openUnchecked(ctx context.Context, file *structpb.Value) (io.ReadCloser, error) {
	switch path, remote, err := location(file); {
	case err != nil:
		return nil, err
	case remote != nil:
		return fetch(ctx, remote)
	case path != "":
		return os.Open(path)
	}
	return io.NopCloser(strings.NewReader(part(file, "text"))), nil
}

// fetch names only the host in its errors, since a signed address is a credential.
func fetch(ctx context.Context, address *url.URL) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, errors.New("its address is not a URL")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("fetching it from %s: %w", address.Host, errors.Unwrap(err))
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("fetching it from %s: %s", address.Host, response.Status)
	}
	return response.Body, nil
}

func copyFile(ctx context.Context, to io.Writer, file *structpb.Value) error {
	from, err := open(ctx, file)
	if err != nil {
		return err
	}
	defer from.Close()
	_, err = io.Copy(to, from)
	return err
}

// write writes the bytes of an asset, or an archive in zip format.
func write(ctx context.Context, to io.Writer, file *structpb.Value) error {
	if prop.Signature(file) == prop.AssetSignature || formatOf(file) == zipFormat {
		return copyFile(ctx, to, file)
	}
	return writeZip(ctx, to, file)
}
