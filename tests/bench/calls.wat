;; _start (1) calls 2, which calls the import (0) and, indirectly, any function like 3.
(module
  (import "host" "table" (table 1 2 funcref))
  (import "host" "memory" (memory 1))
  (import "host" "global" (global i32))
  (import "host" "function" (func))
  (func (export "_start")
    (call 2))
  (func
    ;; Immediates that hold the bytes of `call 4`.
    (drop (f32.const 0x1.00082p+0))
    (drop (i32.load offset=16 (i32.const 4)))
    (call 0)
    (call_indirect (param i64) (i64.const 0) (i32.const 0)))
  (func (param i64))
  (func))
