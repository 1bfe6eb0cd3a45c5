package channel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	// maxBody is the size of an alert that common receivers and their gateways still take.
	maxBody = 64 << 10
	// maxReply is how much of a reply is read, so that its connection can be used again.
	maxReply = 64 << 10
)

// client follows no redirect. One would turn the POST into a GET, whose success is no delivery.
var client = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func postWebhook(ctx context.Context, d Delivery) error {
	return post(ctx, d.Target[0], d.Alert)
}

// post sends a value as JSON. Its errors show only the origin of the address,
// because a webhook's path is its secret.
func post(ctx context.Context, address string, value any) error {
	body := strings.NewReader(safetext.Document(value))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return errors.New("not a valid URL")
	}
	request.Header.Set("Content-Type", "application/json")

	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("%s: %w", mcpclient.Origin(address), withoutURL(err))
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxReply)

	if response.StatusCode < 200 || response.StatusCode > 299 {
		return newStatusError(mcpclient.Origin(address), response)
	}
	return nil
}

// withoutURL removes the whole address, which the HTTP client puts into its errors.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
