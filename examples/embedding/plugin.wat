;; The guest of all the examples here.
(module
  (import "host" "log" (func $log (param i32 i32)))
  (import "host" "twice" (func $twice (param i32) (result i32)))
  (memory (export "memory") 1)

  ;; Logs the text at the start of memory, and returns twice its size.
  (func $echo (export "echo") (param $size i32) (result i32)
    (call $log (i32.const 0) (local.get $size))
    (call $twice (local.get $size)))

  (func $fib (export "fib") (param $n i32) (result i32)
    (if (result i32) (i32.lt_u (local.get $n) (i32.const 2))
      (then (local.get $n))
      (else (i32.add (call $fib (i32.sub (local.get $n) (i32.const 1)))
                     (call $fib (i32.sub (local.get $n) (i32.const 2)))))))

  (func $forever (export "forever") (param $n i32) (result i32)
    (loop $again
      (drop (call $fib (local.get $n)))
      (br $again))
    (unreachable))

  (func $grow (export "grow") (param $pages i32) (result i32)
    (memory.grow (local.get $pages)))

  (func $divide (param i32 i32) (result i32)
    (i32.div_u (local.get 0) (local.get 1)))
  (func $share (export "share") (param $among i32) (result i32)
    (call $divide (i32.const 100) (local.get $among))))
