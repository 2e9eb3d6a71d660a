;; Stacks for the host to walk.
(module
  (import "host" "bottom" (func $bottom (param i32) (result i32)))

  (func $descend (export "descend") (param $depth i32) (result i32)
    (if (result i32) (local.get $depth)
      (then (call $descend (i32.sub (local.get $depth) (i32.const 1))))
      (else (call $bottom (i32.const 0)))))

  (func $spin
    (loop (br 0)))

  (func $hang (export "hang") (param i32) (result i32)
    (call $spin)
    (i32.const 0)))
