;; Each guest that never ends first tells the host that it has begun.
(module
  (import "host" "begin" (func $begin))
  (import "host" "visit" (func $visit (param i32) (result i32)))
  (import "wasi_snapshot_preview1" "poll_oneoff"
    (func $poll (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 64)
  (table $table (export "table") 3000000 funcref)
  (elem declare func $leaf)

  (func $leaf)

  (func (export "spin") (param i32) (result i32)
    (call $begin)
    (loop $again (br $again))
    (unreachable))

  (func (export "spin_in_calls") (param i32) (result i32)
    (call $begin)
    (loop $again (call $leaf) (br $again))
    (unreachable))

  (func (export "spin_in_helpers") (param i32) (result i32)
    (call $begin)
    (loop $again (memory.fill (i32.const 0) (i32.const 0) (i32.const 0x400000)) (br $again))
    (unreachable))

  ;; For 2^60 ns, on the monotonic clock.
  (func (export "sleep") (param i32) (result i32)
    (i32.store (i32.const 16) (i32.const 1))
    (i64.store (i32.const 24) (i64.const 0x1000000000000000))
    (call $begin)
    (call $poll (i32.const 0) (i32.const 64) (i32.const 1) (i32.const 128)))

  (func (export "visit") (param i32) (result i32)
    (call $visit (local.get 0)))

  (func (export "count_down") (param i32) (result i32)
    (loop $again (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
    (i32.const 1))

  (func (export "fill") (param i32) (result i32)
    (memory.fill (i32.const 1) (local.get 0) (i32.const 0x3ffffe))
    (i32.const 0))

  (func (export "copy_to") (param i32) (result i32)
    (memory.copy (local.get 0) (i32.const 100) (i32.const 0x380001))
    (i32.const 0))

  (func (export "fill_and_shift_table") (param i32) (result i32)
    (table.fill $table (i32.const 1) (ref.func $leaf) (local.get 0))
    (table.copy $table $table (i32.const 5) (i32.const 0) (i32.add (local.get 0) (i32.const 1)))
    (i32.const 0)))
