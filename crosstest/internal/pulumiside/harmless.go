package pulumiside

import (
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

// An error would end the engine's run for every object. So a front notes it, and gives one of these answers instead.

// HarmlessCheck takes the inputs as they are.
func HarmlessCheck(req *pulumirpc.CheckRequest) *pulumirpc.CheckResponse {
	return &pulumirpc.CheckResponse{Inputs: req.GetNews()}
}

// HarmlessConfigure has the engine go on sending secrets and previews.
func HarmlessConfigure() *pulumirpc.ConfigureResponse {
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}
}

// HarmlessDiff finds no change.
func HarmlessDiff() *pulumirpc.DiffResponse {
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}
}

// HarmlessRead finds the object as the engine has it.
func HarmlessRead(req *pulumirpc.ReadRequest) *pulumirpc.ReadResponse {
	return &pulumirpc.ReadResponse{Id: req.GetId(), Properties: orEmpty(req.GetProperties()), Inputs: orEmpty(req.GetInputs())}
}

func orEmpty(s *structpb.Struct) *structpb.Struct {
	if s == nil {
		return &structpb.Struct{}
	}
	return s
}

// Refusal returns a check's failures or its error as one error, or nil.
func Refusal(resp *pulumirpc.CheckResponse, err error) error {
	var reasons []string
	for _, failure := range resp.GetFailures() {
		reasons = append(reasons, strings.TrimPrefix(failure.GetProperty()+": "+failure.GetReason(), ": "))
	}
	if len(reasons) > 0 {
		return errors.New(strings.Join(reasons, "\n"))
	}
	return err
}

// NotFound is the error, in the engine's words, with which an import that finds nothing would end the run.
func NotFound(req *pulumirpc.ReadRequest) error {
	return fmt.Errorf("resource '%s' does not exist", req.GetId())
}
