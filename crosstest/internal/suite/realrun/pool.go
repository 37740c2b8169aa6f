package main

import (
	"context"
	"regexp"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/internal/seam"
)

// pool keeps one provider process for each endpoint. Starting one for each of some fifty CLI runs would take
// most of the time.
type pool struct {
	source seam.Source
	stock  stockPool

	mutex      sync.Mutex
	byEndpoint map[string]*seam.Instance
	validated  sync.Map // of *tfprotov6.ValidateProviderConfigResponse, by configuration
}

func newPool(source seam.Source) *pool {
	return &pool{source: source, byEndpoint: map[string]*seam.Instance{}, stock: stockPool{source: source, byEndpoint: map[string]*stock.Server{}}}
}

func (p *pool) instance(ctx context.Context, endpoint string) (*seam.Instance, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.byEndpoint[endpoint] == nil {
		instance, err := p.source.Start(ctx, seam.Options{Log: func(seam.Level, string) {}})
		if err != nil {
			return nil, err
		}
		p.byEndpoint[endpoint] = instance
	}
	return p.byEndpoint[endpoint], nil
}

func (p *pool) Start(ctx context.Context, _ seam.Options) (*seam.Instance, error) {
	unconfigured, err := p.instance(ctx, "")
	if err != nil {
		return nil, err
	}
	return &seam.Instance{Server: &lent{unconfigured.Server, p}, Catalog: unconfigured.Catalog, Close: func() {}}, nil
}

// end ends an endpoint's process. The next command gets a new one.
func (p *pool) end(endpoint string) {
	p.stock.end(endpoint)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if instance := p.byEndpoint[endpoint]; instance != nil {
		instance.Close()
		delete(p.byEndpoint, endpoint)
	}
}

func (p *pool) close() {
	for endpoint := range p.stock.byEndpoint {
		p.stock.end(endpoint)
	}
	for _, instance := range p.byEndpoint {
		instance.Close()
	}
}

// lent turns into the process of the endpoint that it is configured for.
type lent struct {
	seam.Server
	pool *pool
}

// ValidateProviderConfig asks once for each configuration, since the AWS provider's answer takes seconds.
func (l *lent) ValidateProviderConfig(
	ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	if known, ok := l.pool.validated.Load(string(req.Config.MsgPack)); ok {
		return known.(*tfprotov6.ValidateProviderConfigResponse), nil
	}
	resp, err := l.Server.ValidateProviderConfig(ctx, req)
	if err == nil {
		l.pool.validated.Store(string(req.Config.MsgPack), resp)
	}
	return resp, err
}

var listening = regexp.MustCompile(`https?://127\.0\.0\.1:\d+`)

func (l *lent) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	instance, err := l.pool.instance(ctx, string(listening.Find(req.Config.MsgPack)))
	if err != nil {
		return nil, err
	}
	l.Server = instance.Server
	return instance.Server.ConfigureProvider(ctx, req)
}
