// Hashes, encrypts, signs and exchanges keys with Go's standard library, for argv[1] rounds.
package main

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"fmt"
	"math/big"
	"os"
	"strconv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each step feeds the next, so a mistake in any of them changes the key that comes out.
func round(key [32]byte) [32]byte {
	message := sha3.SumSHAKE128(key[:], 1<<18)
	gcm := must(cipher.NewGCM(must(aes.NewCipher(key[:]))))
	sealed := gcm.Seal(nil, key[:gcm.NonceSize()], message, nil)
	digest := sha512.Sum512(sealed)

	signer := ed25519.NewKeyFromSeed(digest[:ed25519.SeedSize])
	signature := ed25519.Sign(signer, sealed)
	if !ed25519.Verify(signer.Public().(ed25519.PublicKey), sealed, signature) {
		panic("the signature does not verify")
	}

	ours := must(ecdh.P256().NewPrivateKey(signature[:32]))
	theirs := must(ecdh.P256().NewPrivateKey(digest[32:]))
	secret := new(big.Int).SetBytes(must(ours.ECDH(theirs.PublicKey())))
	modulus := new(big.Int).SetBytes(message[:256])
	secret.Exp(secret, secret, modulus.SetBit(modulus, 0, 1))
	return sha256.Sum256(append(sealed, secret.Bytes()...))
}

func main() {
	var key [32]byte
	for range must(strconv.Atoi(os.Args[1])) {
		key = round(key)
		fmt.Printf("%x\n", key)
	}
}
