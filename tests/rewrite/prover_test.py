"""The rule tools must refuse what is wrong. `./dev prove` runs this before it trusts them."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FALSE_RULES = {
    "shift-mask": "exact {}: ShiftLeftLogical(x, BitwiseAnd(n, 31)) => ShiftLeftLogical(x, n)",
    "zero-extended-bound": "exact {}: SLessThan(SConvert(x), A) => false "
                           "where width(x) < width(A) if SLessThanEqual(A, ones(x))",
    "new-fault": "exact {}: ISub(0, Select(c, x, x)) => SDiv(x, -1)",
    "lost-abs": "exact {}: IEqual(SAbs(x), A) => IEqual(x, A)",
    "only-at-8-bits": "exact {}: IEqual(IMul(x, 256), 0) => true",
    "not-at-64-bits": "exact {}: ShiftRightLogical(x, N) => 0 if UGreaterThan(N, 31)",
    "spread-poison": "exact {}: Select(LogicalNot(c), false, x) => LogicalAnd(c, x)",
    "signed-zero": "exact {}: FAdd(x, 0.0) => x",
    "not-a-number": "exact {}: LogicalNot(FOrdLessThan(x, y)) => FOrdGreaterThanEqual(x, y)",
    "negative-root": "real {}: Sqrt(FMul(x, x)) => x",
    "crossed-bounds": "real {}: FMin(FMax(x, A), B) => FClamp(x, A, B)",
    "wrong-side": "real {}: MatrixTimesVector(Transpose(m), v) => MatrixTimesVector(m, v)",
}

# True of real numbers, but not of floats.
UNSAFE_RULES = {
    "select-float-extreme": (
        "real {}: Select(FOrdGreaterThan(x, y), x, y) => FMax(y, x)", "the chosen bits"),
    "select-float-abs": (
        "real {}: Select(FOrdLessThan(x, 0.0), FNegate(x), x) => FAbs(x)", "the chosen bits"),
    "absorbed-epsilon": (
        "real {}: FAdd(FSub(A, x), B) => FSub(FAdd(A, B), x) if FOrdLessThanEqual(FAbs(A), 256.0)",
        "a finite number|an exact result"),
    "inexact-quotient": ("real {}: FDiv(x, A) => FMul(x, FDiv(1.0, A))", "an exact result"),
    "rounded-product": ("real {}: FDiv(FMul(x, A), B) => FMul(x, FDiv(A, B))", "an exact|a finite"),
    "lost-nan-guard": ("real {}: FClamp(f@Fract(x), 0.0, 1.0) => f", "an exact result"),
    "other-bound": ("real {}: FMax(FMin(x, 1.0), 0.0) => FClamp(x, 0.0, 1.0)", "an exact result"),
    "infinite-end": ("real {}: FMix(1.0, y, FSub(1.0, t)) => FMix(y, 1.0, t)", "an infinity|a fin"),
    "equal-infinities": (
        "real {}: FOrdLessThanEqual(FSub(x, y), 0.0) => FOrdLessThanEqual(x, y)",
        "an exact result"),
    "overflow": ("real {}: FDiv(x, FDiv(1.0, y)) => FMul(x, y)", "a finite number|an infinity"),
    "tiny-vector": ("real {}: Normalize(u@Normalize(v)) => u where 1 < lanes(v)", "a finite|an ex"),
    "wrong-power": ("tested {}: Pow(x, 3.0) => FMul(x, x)", "a finite number"),
}

MALFORMED_RULES = {
    "exact r: IAdd(x, y) => IAdd(y, x)": "no lower in the cost order",
    "exact r: Not(BitwiseAnd(x, y)) => BitwiseOr(Not(x), Not(y))": "no lower|one instruction",
    "exact r: IAdd(x, 0.0) => x": "types do not agree",
    "exact r: IAdd(x, 0) => y": "'y' is not in the pattern",
    "exact r: SConvert(SConvert(x)) => SConvert(x)": "result is not valid",
    "tested r: FAdd(x, 1.0) => x": "transcendental",
    "real r: Pow(x, 1.0) => x": "no meaning",
}


def prove(rules: str, *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.rules")
        path.write_bytes(rules.encode())
        command = [sys.executable, "-B", "-m", "tools.rules.prove", str(path), *options]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


class ProverTest(unittest.TestCase):
    def test_accepts_a_true_rule_however_it_is_saved(self) -> None:
        result = prove("\ufeff# Comment\r\nexact r: IAdd(x, 0)\r\n    => x\r\n")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("Proved 1 exact and 0 real-number rules in 4 queries", result.stdout)

    def test_finds_counterexamples(self) -> None:
        result = prove("\n".join(rule.format(name) for name, rule in FALSE_RULES.items()))
        self.assertEqual(result.returncode, 1)
        for name in FALSE_RULES:
            self.assertRegex(result.stderr, f"{name}: .*\n  counterexample")

    def test_holds_rules_to_the_float_contract(self) -> None:
        result = prove("\n".join(rule.format(name) for name, (rule, _) in UNSAFE_RULES.items()))
        self.assertEqual(result.returncode, 1)
        for name, (_, what) in UNSAFE_RULES.items():
            self.assertRegex(result.stderr, f"{name}: .*\n  it changes ({what})")

    def test_fails_on_a_time_out(self) -> None:
        result = prove("exact r: FMul(FNegate(x), A) => FMul(x, FNegate(A))", "--timeout=0.01")
        self.assertEqual(result.returncode, 1)
        self.assertIn("time-out", result.stderr)

    def test_refuses_malformed_rules(self) -> None:
        for rule, message in MALFORMED_RULES.items():
            result = prove(rule)
            self.assertEqual(result.returncode, 1, rule)
            self.assertRegex(result.stderr, f"test.rules:1: r: .*({message})")


if __name__ == "__main__":
    unittest.main()
