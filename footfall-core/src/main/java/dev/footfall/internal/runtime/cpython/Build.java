package dev.footfall.internal.runtime.cpython;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.SymbolTable;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A binary that holds the interpreter. All that is needed comes from exported symbols, which
 * stripping leaves. Addresses are those of link time.
 *
 * @param runtime the address of {@code _PyRuntime}
 * @param coldPart what the compiler moved out of the evaluator; empty in a stripped binary
 */
record Build(
    PythonLayout layout, long runtime, Range evaluator, Range coldPart, long evaluatorInFile) {
  record Range(long start, long size) {
    boolean contains(long address) {
      return Long.compareUnsigned(address - start, size) < 0;
    }
  }

  private static final String RUNTIME = "_PyRuntime";
  private static final String EVALUATOR = "_PyEval_EvalFrameDefault";
  private static final String OLD_EVALUATOR = "PyEval_EvalFrameEx";
  private static final int LEAST_COLD_PART = 256;
  private static final int COOKIE_SIZE = 8;
  private static final int FREE_THREADED = 16;

  /** Null if it holds no interpreter. Throws an {@link UnknownException} for an unknown one. */
  static @Nullable Build of(ElfFile elf) {
    SymbolTable symbols = elf.dynamicSymbols();
    Map<String, Integer> exported = new HashMap<>();
    for (int i = 1; i < symbols.count(); i++) {
      if (symbols.isDefined(i) && (symbols.initial(i) == 'P' || symbols.initial(i) == '_')) {
        String name = symbols.name(i);
        if (name.startsWith("Py") || name.startsWith("_Py")) {
          exported.put(name, i);
        }
      }
    }
    if (!exported.containsKey(EVALUATOR) && !exported.containsKey(OLD_EVALUATOR)) {
      return null;
    }

    int minor = minorOf(elf, exported);
    Integer runtime = exported.get(RUNTIME);
    Integer evaluator = exported.get(EVALUATOR);
    String version = minor == 0 ? "a CPython older than 3.8" : "CPython 3." + minor;
    if (minor < PythonLayout.OLDEST
        || minor > PythonLayout.NEWEST
        || runtime == null
        || evaluator == null) {
      throw new UnknownException(
          version, "3." + PythonLayout.OLDEST + " to 3." + PythonLayout.NEWEST);
    } else if (elf.addressSize() != Long.BYTES) {
      throw new UnknownException("a 32-bit " + version, "64-bit builds");
    } else if (exported.containsKey("PyModule_Create2TraceRefs")) {
      throw new UnknownException(version + " built with --with-trace-refs", "other builds");
    }
    long address = symbols.value(runtime);
    Bytes offsets = minor < PythonLayout.SELF_DESCRIBING ? Bytes.EMPTY : elf.contentAt(address);
    if (minor >= PythonLayout.SELF_DESCRIBING
        && (!offsets.string(0, COOKIE_SIZE).equals("xdebugpy")
            || offsets.u64(FREE_THREADED) != 0)) {
      throw new UnknownException("a free-threaded " + version, "builds with the GIL");
    }
    Range code = new Range(symbols.value(evaluator), symbols.size(evaluator));
    return new Build(
        PythonLayout.of(minor, offsets),
        address,
        code,
        coldPartIn(elf.symbols()),
        elf.fileOffset(code.start));
  }

  private static Range coldPartIn(SymbolTable all) {
    byte[] name = (EVALUATOR + ".cold").getBytes(StandardCharsets.UTF_8);
    for (int i = 1; i < all.count(); i++) {
      if (all.size(i) >= LEAST_COLD_PART && all.isNamed(i, name)) {
        return new Range(all.value(i), all.size(i));
      }
    }
    return new Range(0, 0);
  }

  /** Before 3.11 there is no number, but each version exports a function that the last lacked. */
  private static int minorOf(ElfFile elf, Map<String, Integer> exported) {
    Integer version = exported.get("Py_Version");
    if (version != null) {
      return elf.contentAt(elf.dynamicSymbols().value(version)).i32(0) >> Short.SIZE & 0xff;
    } else if (exported.containsKey("Py_NewRef")) {
      return 10;
    } else if (exported.containsKey("PyCMethod_New")) {
      return 9;
    }
    return exported.containsKey("PyConfig_Read") ? 8 : 0;
  }

  /** The binary holds an interpreter whose frames cannot be read. */
  static final class UnknownException extends FootfallException {
    private static final long serialVersionUID = 1;

    private UnknownException(String what, String known) {
      super("it is " + what + ", and footfall reads the Python frames of " + known);
    }
  }
}
