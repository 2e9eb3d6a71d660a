(module
  (import "library" "visit" (func $library (param i32) (result i32)))
  (import "host" "visit" (func $host (param i32) (result i32)))

  (func (export "visit") (param $then_host i32) (result i32)
    (call $library (i32.const 0))
    (if (param i32) (result i32) (local.get $then_host)
      (then (call $host)))))
