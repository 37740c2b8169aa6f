package prc

import (
	"encoding/json"
	"time"

	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
)

// withTimeout sets one operation's timeout where SDKv2 looks for it, and keeps all else.
func withTimeout(private []byte, operation string, timeout time.Duration) []byte {
	if timeout <= 0 {
		return private
	}
	data, ok := sdkprivate.Parse(private)
	if !ok {
		return private
	}
	timeouts := map[string]json.RawMessage{}
	if json.Unmarshal(data[sdkprivate.TimeoutsKey], &timeouts) != nil || timeouts == nil {
		timeouts = map[string]json.RawMessage{}
	}
	// Raw messages that were just read, and an integer, always encode.
	timeouts[operation], _ = json.Marshal(timeout.Nanoseconds())
	data[sdkprivate.TimeoutsKey], _ = json.Marshal(timeouts)
	merged, _ := json.Marshal(data)
	return merged
}
