// Command gosdk is the client and the server on go-sdk that .ci/sdks puts guard between.
//
//	gosdk client VERSION COMMAND...
//	[PORT=N] gosdk server stdio|http
package main

import (
	"context"
	"errors"
	"log"
	"os"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	switch {
	case len(args) > 2 && args[0] == "client":
		return useServer(ctx, args[1], args[2:])
	case len(args) == 2 && args[0] == "server":
		return serve(ctx, args[1])
	}
	return errors.New("usage: gosdk client VERSION COMMAND, or gosdk server TRANSPORT")
}
