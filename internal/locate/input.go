package locate

import (
	"context"

	"github.com/ssx-mcp/ssx/internal/review"
)

// File is [Reference.Read] for a review. The file says what the manifest must be to belong to the reference.
func (r Reference) File(ctx context.Context, options Options) (review.File, error) {
	data, err := r.Read(ctx, options)
	if err != nil {
		return review.File{}, err
	}
	return review.File{
		Name:      r.String(),
		Data:      data,
		InPackage: r.Kind() == Folder || r.Kind() == Archive || r.Kind() == NPM,
		Fetched:   r.IsRemote(),
		Origin:    r.Origin(),
		Package:   r.Package(),
	}, nil
}
