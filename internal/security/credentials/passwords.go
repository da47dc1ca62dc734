package credentials

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"

	"github.com/shardwright/shardwright/internal/names"
)

const (
	// annotationGenerated is a keyed digest of the password that we put in the elastic user's Secret.
	// The digest also tells whether we generated it or copied it from the file realm.
	annotationGenerated = "shardwright.io/generated"
	// maxPassword is all that bcrypt reads.
	maxPassword = 72
)

// password is a password in the clear.
type password struct {
	text string
	// generated is whether it came from newPassword. No cost of hashing adds anything to 130 random bits.
	generated bool
}

func newPassword() string { return rand.Text() }

// readPassword drops the line end that echo and editors add.
func readPassword(data map[string][]byte, key string) (password, error) {
	text := strings.TrimRight(strings.TrimPrefix(string(data[key]), byteOrderMark), "\r\n")
	switch {
	case text == "":
		return password{}, fmt.Errorf("the key %s is missing or empty", key)
	case len(text) > maxPassword:
		return password{}, fmt.Errorf("the password is longer than %d bytes", maxPassword)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return password{}, errors.New("the password is not one line of UTF-8 text (under data, a value must be base64-encoded)")
	}
	return password{text: text}, nil
}

// elasticPassword returns the password in the elastic user's Secret, and makes one if the user has not.
// It returns nil if the Secret is unusable.
func (p *pass) elasticPassword(ctx context.Context, files *nodeFiles) (*password, error) {
	name := names.ElasticUser(p.es.Name)
	secret := p.provided[name]
	if !p.last.usersElastic {
		current := p.own(name)
		data, mark := map[string][]byte{}, current.Annotations[annotationGenerated]
		maps.Copy(data, current.Data)
		// A password that was copied from the file realm ends with its entry there.
		if len(data[elasticUser]) == 0 || mark == p.vault.digest("copied", string(data[elasticUser])) {
			text := newPassword()
			data[elasticUser], mark = []byte(text), p.vault.digest("generated", text)
		}
		// While the file realm defined elastic, the Secret may have been absent on purpose.
		_, wasInFileRealm := fileUsers(files.before, names.UsersSecret(p.es.Name))[elasticUser]
		if err := p.saveUnique(ctx, name, data, map[string]string{annotationGenerated: mark}, p.wasSecured() && !wasInFileRealm, lostElastic); err != nil {
			return nil, err
		}
		secret = p.secrets[name]
	}
	pw, err := readPassword(secret.Data, elasticUser)
	if err != nil {
		p.unusable("the elastic user", name, err, "Put the password under the key elastic, or delete the Secret to have one generated")
		return nil, nil
	}
	pw.generated = secret.Annotations[annotationGenerated] == p.vault.digest("generated", pw.text)
	return &pw, nil
}

// followElastic keeps the elastic user's Secret true when the file realm defines that user, because clients
// read it. A password in the clear is copied there. A hash cannot be, so the Secret is then deleted unless
// someone has edited it. A Secret that the user made, or that the spec names, is left alone.
func (p *pass) followElastic(ctx context.Context, files *nodeFiles, defined accounts) error {
	name := names.ElasticUser(p.es.Name)
	if p.provided[name] != nil {
		return nil
	}
	current := p.own(name)
	text, mark := string(current.Data[elasticUser]), current.Annotations[annotationGenerated]
	if pw, inClear := defined.passwords[elasticUser]; inClear {
		if pw.text == text {
			return nil
		}
		data := map[string][]byte{}
		maps.Copy(data, current.Data)
		data[elasticUser] = []byte(pw.text)
		return p.save(ctx, name, data, map[string]string{annotationGenerated: p.vault.digest("copied", pw.text)})
	}
	// While the source of a copied password is unusable, only its hash is kept, but the copy still works.
	works := slices.Contains(files.state.Hashed, p.vault.digest("hashed", elasticUser, text, defined.hashes[elasticUser]))
	unedited := len(current.Data) == 1 && (mark == p.vault.digest("generated", text) || mark == p.vault.digest("copied", text))
	if works || !unedited {
		return nil
	}
	delete(p.secrets, name)
	return p.writer.Delete(ctx, p.es, current)
}

// hash returns before if it is the hash of this password. bcrypt is salted, so hashing again would change the file.
func (p *pass) hash(files *nodeFiles, user string, pw password, before string) (string, error) {
	hash := before
	if !slices.Contains(files.stateBefore.Hashed, p.vault.digest("hashed", user, pw.text, before)) {
		cost := bcrypt.DefaultCost
		if pw.generated {
			cost = bcrypt.MinCost
		}
		fresh, err := bcrypt.GenerateFromPassword([]byte(pw.text), cost)
		if err != nil {
			return "", fmt.Errorf("hashing the password of %s: %w", user, err)
		}
		hash = string(fresh)
	}
	files.state.Hashed = append(files.state.Hashed, p.vault.digest("hashed", user, pw.text, hash))
	return hash, nil
}
