package main

import (
	"context"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/internal/seam"
)

// stockPool is pool for the processes that Terraform talks to.
type stockPool struct {
	source seam.Source

	mutex      sync.Mutex
	byEndpoint map[string]*stock.Server
	validated  sync.Map // of proto.Message, by request
}

func (p *stockPool) server(ctx context.Context, endpoint string) (_ *stock.Server, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.byEndpoint[endpoint] == nil {
		p.byEndpoint[endpoint], err = stock.Start(ctx, p.source, nil)
	}
	return p.byEndpoint[endpoint], err
}

func (p *stockPool) end(endpoint string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if server := p.byEndpoint[endpoint]; server != nil {
		server.Stop()
	}
	delete(p.byEndpoint, endpoint)
}

// StartStock implements stock.Starter.
func (p *pool) StartStock(ctx context.Context) (*stock.Server, error) {
	unconfigured, err := p.stock.server(ctx, "")
	if err != nil {
		return nil, err
	}
	return &stock.Server{Protocol: unconfigured.Protocol, Conn: &lentConn{unconfigured.Conn, &p.stock}, Stop: func() {}}, nil
}

// lentConn does what lent does, for gRPC calls.
type lentConn struct {
	grpc.ClientConnInterface
	pool *stockPool
}

func (l *lentConn) Invoke(ctx context.Context, path string, request, response any, options ...grpc.CallOption) error {
	config := func() []byte {
		return stock.Message{Message: request.(proto.Message).ProtoReflect()}.Part("config").Value("msgpack").Bytes()
	}
	switch path[strings.LastIndex(path, "/")+1:] {
	case "Configure", "ConfigureProvider":
		server, err := l.pool.server(ctx, string(listening.Find(config())))
		if err != nil {
			return err
		}
		l.ClientConnInterface = server.Conn
	case "PrepareProviderConfig", "ValidateProviderConfig":
		if known, ok := l.pool.validated.Load(string(config())); ok {
			proto.Merge(response.(proto.Message), known.(proto.Message))
			return nil
		}
		err := l.ClientConnInterface.Invoke(ctx, path, request, response, options...)
		if err == nil {
			l.pool.validated.Store(string(config()), response)
		}
		return err
	}
	return l.ClientConnInterface.Invoke(ctx, path, request, response, options...)
}
