;; The guest of test_vectors.c.
(module
  ;; More vectors than either architecture has argument registers, with scalars that misalign them.
  (type $many (func
    (param v128 i32 v128 v128 v128 v128 v128 v128 v128 f32 v128 v128)
    (result v128 v128 f32 v128 v128 v128 v128 v128 v128 v128 i32 v128)))
  (import "host" "reverse" (func $reverse (type $many)))
  (import "host" "invert" (func $invert (param v128) (result v128)))

  (global (export "constant") v128 (v128.const i8x16 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15))
  (global $variable (export "variable") (mut v128) (v128.const i64x2 0 0))

  (func (export "reverse") (type $many)
    (call $reverse (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4)
      (local.get 5) (local.get 6) (local.get 7) (local.get 8) (local.get 9) (local.get 10)
      (local.get 11)))

  ;; The argument must outlive the call, though C keeps no whole vector register.
  (func (export "subtract_inverse") (param v128) (result v128)
    (i8x16.sub (local.get 0) (call $invert (local.get 0))))

  (func (export "set") (param v128)
    (global.set $variable (local.get 0))))
