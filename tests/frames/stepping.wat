;; The guest of the stepping test. scenarios.c says what each export must do.
(module
  (type $unary (func (param i32) (result i32)))
  (type $many (func (param i32 i64 i32 i64 i32 i64 i32 i64 i32 i64
                           f64 f32 f64 f32 f64 f32 f64 f32 f64 f32) (result i32 f64 i64)))
  (type $wide (func (result
    i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64
    i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64
    i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64)))

  (import "host" "slow" (func $slow (type $unary)))
  (import "host" "fast" (func $fast (type $unary)))
  (import "host" "slow_many" (func $slow_many (type $many)))
  (import "host" "fast_many"
    (func $fast_many (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)))
  (import "host" "slow_nest" (func $slow_nest (type $unary)))
  (import "host" "fast_nest" (func $fast_nest (type $unary)))
  (import "host" "slow_fail" (func $slow_fail (type $unary)))
  (import "host" "fast_fail" (func $fast_fail (type $unary)))
  (import "host" "recover" (func $recover (type $unary)))
  (import "library" "leaf" (func $library_leaf (type $unary)))
  (import "library" "relay" (func $library_relay (type $unary)))
  (import "library" "load" (func $library_load (type $unary)))
  (import "library" "table" (table $shared 2 funcref))

  (memory 1)
  (data $bytes "abcd")
  (table $own 8 funcref)
  (elem (table $own) (i32.const 0) func $leaf $slow $fast $library_leaf $rotate $slow_many)
  (elem (table $shared) (i32.const 1) func $leaf)
  (elem $spare func $leaf)
  (export "reexported" (func $slow))

  ;; Calls

  (func $leaf (export "leaf") (type $unary)
    (i32.add (local.get 0) (i32.const 1)))

  (func $empty)

  (func $middle (type $unary)
    (i32.add (call $leaf (local.get 0)) (call $leaf (local.get 0))))

  (func $direct (export "direct") (type $unary)
    (call $empty)
    (call $leaf (call $middle (local.get 0))))

  (func $indirect (export "indirect") (type $unary)
    (local.get 0)
    (call_indirect $own (type $unary) (i32.const 0))
    (call_indirect $own (type $unary) (i32.const 1))
    (call_indirect $own (type $unary) (i32.const 2))
    (call_indirect $own (type $unary) (i32.const 3)))

  (func $foreign (export "foreign") (type $unary)
    (local.get 0)
    (call $library_leaf)
    (call_indirect $shared (type $unary) (i32.const 0))
    (call $library_relay))

  (func $rotate (type $many)
    (i32.add (call $leaf (local.get 8)) (local.get 0))
    (f64.add (local.get 18) (f64.promote_f32 (local.get 19)))
    (local.get 9))

  (func $spread (param i32) (result i32 i64 i32 i64 i32 i64 i32 i64 i32 i64
                                    f64 f32 f64 f32 f64 f32 f64 f32 f64 f32)
    (local.get 0) (i64.const 1) (i32.const 2) (i64.const 3) (i32.const 4)
    (i64.const 5) (i32.const 6) (i64.const 7) (i32.const 8) (i64.const 9)
    (f64.const 10) (f32.const 11) (f64.const 12) (f32.const 13) (f64.const 14)
    (f32.const 15) (f64.const 16) (f32.const 17) (f64.const 18) (f32.const 19))

  (func $gather (param i32 f64 i64) (result i32)
    (i32.add (local.get 0)
      (i32.add (i32.trunc_f64_s (local.get 1)) (i32.wrap_i64 (local.get 2)))))

  (func $stack_values (export "stack_values") (type $unary)
    (call $gather (call $rotate (call $spread (local.get 0))))
    (call $gather (call_indirect $own (type $many) (call $spread) (i32.const 4)))
    (call $gather (call $slow_many (call $spread)))
    (call $fast_many (i32.const 1) (i32.const 2) (i32.const 3) (i32.const 4) (i32.const 5)
                     (i32.const 6) (i32.const 7) (i32.const 8) (i32.const 9)))

  ;; Bodies

  (func $wide (type $wide) (unreachable))

  ;; The results of calls that are never made still need their room in the frame.
  (func $large (export "large") (type $unary)
    (local.set 0 (call $slow (call $leaf (local.get 0))))
    (if (i32.eqz (local.get 0))
      (then
        (call $wide) (call $wide) (call $wide) (call $wide) (call $wide) (call $wide)
        (call $wide) (call $wide) (call $wide) (call $wide) (call $wide) (call $wide)
        (unreachable)))
    (local.get 0))

  ;; Each loop favours other locals, and there are more of them than registers.
  (func $loops (export "loops") (param $n i32) (result i32)
    (local $a i32) (local $b i32) (local $c i32) (local $d i32) (local $e i32) (local $f i32)
    (local $g i32) (local $h i32) (local $i i32) (local $j i32) (local $k i32) (local $l i32)
    (local $x f64) (local $y f64) (local $count i32)
    (loop $outer
      (local.set $count (i32.const 3))
      (block $done
        (loop $first
          (local.set $a (i32.add (local.get $a) (local.get $count)))
          (local.set $b (i32.add (local.get $b) (local.get $a)))
          (local.set $c (i32.add (local.get $c) (local.get $b)))
          (local.set $d (i32.add (local.get $d) (local.get $c)))
          (local.set $e (i32.add (local.get $e) (local.get $d)))
          (local.set $f (i32.add (local.get $f) (local.get $e)))
          (local.set $x (f64.add (local.get $x) (f64.const 1)))
          (br_if $done (i32.eqz (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
          (br $first)))
      (local.set $count (i32.const 2))
      (loop $second
        (local.set $g (i32.add (local.get $g) (call $leaf (local.get $count))))
        (local.set $h (i32.add (local.get $h) (local.get $g)))
        (local.set $i (i32.add (local.get $i) (local.get $h)))
        (local.set $j (i32.add (local.get $j) (local.get $i)))
        (local.set $k (i32.add (local.get $k) (local.get $j)))
        (local.set $l (i32.add (local.get $l) (local.get $k)))
        (local.set $y (f64.add (local.get $y) (local.get $x)))
        (br_if $second (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
      (br_if $outer (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (i32.add (i32.add (local.get $f) (local.get $l)) (i32.trunc_f64_s (local.get $y))))

  (func $switch (export "switch") (param $arm i32) (result i32) (local $sum i32)
    (loop $next
      (block $default
        (block $two
          (block $one
            (block $zero
              (local.tee $arm (i32.sub (local.get $arm) (i32.const 1)))
              (br_table $zero $one $two $next $one $next $two $next $default $next $default))
            (return (call $leaf (local.get $sum))))
          (local.set $sum (i32.add (local.get $sum) (i32.const 10)))
          (br $next))
        (local.set $sum (i32.add (local.get $sum) (i32.const 100)))
        (br $next))
      (local.set $sum (i32.add (local.get $sum) (i32.const 1000)))
      (br $next))
    (unreachable))

  ;; Exits

  (func $imports (export "imports") (type $unary)
    (call $fast (call $slow (local.get 0))))

  (func $double (param $vector v128) (result v128)
    (drop (call $slow (i32.const 0)))
    (i32x4.add (local.get $vector) (local.get $vector)))

  ;; Vectors stay live in locals and on the operand stack. The loop earns the locals registers.
  (func $vectors (export "vectors") (param $n i32) (result i32) (local $a v128) (local $b v128)
    (local.set $a (i32x4.mul (i32x4.splat (local.get $n)) (v128.const i32x4 1 2 3 4)))
    (local.set $b (v128.const i32x4 0 0 0 400))
    (loop $again
      (i32x4.mul (local.get $a) (v128.const i32x4 0 0 0 10))
      (local.set $a (call $double (local.get $a)))
      (i32x4.replace_lane 0 (call $fast (local.get $n)))
      (drop (memory.grow (i32.const 0)))
      (local.set $b (i32x4.add (i32x4.add (local.get $a)) (local.get $b)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (i32.add (i32x4.extract_lane 0 (local.get $b)) (i32x4.extract_lane 3 (local.get $b))))

  ;; The lengths are not constants, so that each needs its helper.
  (func $helpers (export "helpers") (param $length i32) (result i32)
    (memory.init $bytes (i32.const 0) (i32.const 0) (local.get $length))
    (memory.copy (i32.const 8) (i32.const 0) (local.get $length))
    (memory.fill (i32.const 16) (i32.const 7) (local.get $length))
    (table.init $own $spare (i32.const 6) (i32.const 0) (local.get $length))
    (table.copy $own $own (i32.const 6) (i32.const 0) (local.get $length))
    (table.fill $own (i32.const 6) (ref.null func) (local.get $length))
    (drop (table.grow $own (ref.null func) (local.get $length)))
    (drop (memory.grow (local.get $length)))
    (data.drop $bytes)
    (elem.drop $spare)
    (table.set $own (i32.const 6) (ref.func $leaf))
    (i32.load8_u (i32.const 8)))

  ;; The host calls this again with its argument. Its low bits count down, and at the bottom the
  ;; rest is a divisor.
  (func $nest (export "nest") (param $n i32) (result i32)
    (if (i32.eqz (i32.and (local.get $n) (i32.const 7)))
      (then (return (i32.div_u (i32.const 64) (local.get $n)))))
    (if (result i32) (i32.and (local.get $n) (i32.const 1))
      (then (call $slow_nest (i32.sub (local.get $n) (i32.const 1))))
      (else (call $fast_nest (i32.sub (local.get $n) (i32.const 1)))))
    (call $leaf))

  (func $fail (export "fail") (param $is_fast i32) (result i32)
    (if (result i32) (local.get $is_fast)
      (then (call $fast_fail (i32.const 0)))
      (else (call $slow_fail (i32.const 0)))))

  (func $survive (export "survive") (type $unary)
    (call $leaf (call $recover (local.get 0))))

  ;; Traps

  (func $unreachable (export "unreachable") (type $unary)
    (drop (call $leaf (local.get 0)))
    (unreachable))

  (func $divide (export "divide") (type $unary)
    (drop (i32.div_s (i32.const 1) (i32.or (local.get 0) (i32.const 1))))
    (i32.div_s (i32.const 0x80000000) (local.get 0)))

  (func $convert (export "convert") (type $unary)
    (i32.trunc_f32_s (f32.reinterpret_i32 (local.get 0))))

  (func $load (export "load") (type $unary)
    (i32.add (i32.load (i32.const 0)) (i32.load offset=4 (local.get 0))))

  (func $store (export "store") (type $unary)
    (i64.store (local.get 0) (i64.extend_i32_u (call $leaf (local.get 0))))
    (i32.const 0))

  (func $foreign_load (export "foreign_load") (type $unary)
    (call $library_load (local.get 0)))

  (func $bad_fill (export "bad_fill") (type $unary)
    (memory.fill (i32.const -1) (i32.const 0) (local.get 0))
    (i32.const 0))

  (func $table_get (export "table_get") (type $unary)
    (ref.is_null (table.get $own (local.get 0))))

  (func $dispatch (export "dispatch") (type $unary)
    (call_indirect $own (type $unary) (i32.const 0) (local.get 0)))

  (func $recurse (param i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64) (result i32)
    (i32.eqz
      (call $recurse (local.get 1) (local.get 2) (local.get 3) (local.get 4) (local.get 5)
                     (local.get 6) (local.get 7) (local.get 8) (local.get 9) (local.get 10)
                     (local.get 11) (local.get 0))))

  (func $overflow (export "overflow") (type $unary)
    (call $recurse (i64.const 0) (i64.const 1) (i64.const 2) (i64.const 3) (i64.const 4)
                   (i64.const 5) (i64.const 6) (i64.const 7) (i64.const 8) (i64.const 9)
                   (i64.const 10) (i64.const 11)))

  ;; A little of everything, to interrupt at each instruction.
  (func $tour (export "tour") (type $unary)
    (call $gather (call $rotate (call $spread (call $fast_nest (local.get 0)))))
    (call_indirect $shared (type $unary) (i32.const 0))
    (call $slow)
    (call $leaf)))
