package launch

// TLS names the files with which a remote server is reached. Each may be empty.
type TLS struct {
	// CA holds the certificates of a private authority.
	CA string
	// Cert and Key are a client certificate and its private key.
	Cert string
	Key  string
}

// paths returns the paths that are set, by their keys in ssx.yaml. They are no
// secret, unlike what the files hold.
func (t TLS) paths() map[string]string {
	paths := map[string]string{}
	for name, path := range map[string]string{"ca": t.CA, "cert": t.Cert, "key": t.Key} {
		if path != "" {
			paths[name] = path
		}
	}
	return paths
}

// TLSFiles returns the absolute paths of the launch's TLS files.
func (l Launch) TLSFiles() (TLS, error) {
	x := l.expander()
	files := l.TLS.expanded(x)
	return files, x.err
}

// expanded makes each path absolute.
func (t TLS) expanded(x *expander) TLS {
	return TLS{CA: x.optionalPath(t.CA), Cert: x.optionalPath(t.Cert), Key: x.optionalPath(t.Key)}
}

// A path is never a secret.
func isPublicPath(string) bool { return true }
