package recording

import (
	"cmp"
	"errors"
	"path"

	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/crosstest/internal/stock"
)

// Call is one gRPC call to a provider.
type Call struct {
	// Provider is the source address. Instance tells Terraform's connections to providers apart.
	Provider string `json:"provider"`
	Instance int    `json:"instance"`
	// Path is gRPC's name of the method, which also says the protocol.
	Path string `json:"path"`
	// Request and Response are protocol buffers. Of a stream, they are the last message each way.
	Request  []byte `json:"request"`
	Response []byte `json:"response"`
	// Error is the call's own failure. A provider's diagnostics are in Response.
	Error string `json:"error,omitempty"`
}

// namesIn6 holds the methods that protocol 6 renamed.
var namesIn6 = map[string]string{
	"GetSchema": "GetProviderSchema", "PrepareProviderConfig": "ValidateProviderConfig", "Configure": "ConfigureProvider",
	"ValidateResourceTypeConfig": "ValidateResourceConfig", "ValidateDataSourceConfig": "ValidateDataResourceConfig",
	"Stop": "StopProvider",
}

// Method returns the name that the call has in protocol 6.
func (c *Call) Method() string {
	name := path.Base(c.Path)
	return cmp.Or(namesIn6[name], name)
}

// Messages decodes the request and the response.
func (c *Call) Messages() (request, response stock.Message, err error) {
	if request, response, err = stock.Messages(c.Path); err != nil {
		return request, response, err
	}
	return request, response, errors.Join(proto.Unmarshal(c.Request, request.Proto()), proto.Unmarshal(c.Response, response.Proto()))
}

// OrderedResponse returns the response with its maps in order, so that equal ones have equal bytes. A call that
// was never made has none.
func (c *Call) OrderedResponse() []byte {
	if c == nil {
		return nil
	}
	_, response, err := c.Messages()
	if err != nil {
		return c.Response
	}
	ordered, _ := proto.MarshalOptions{Deterministic: true}.Marshal(response.Proto()) // it has just been decoded
	return ordered
}
