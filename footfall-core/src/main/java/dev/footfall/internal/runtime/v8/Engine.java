package dev.footfall.internal.runtime.v8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.dwarf.cfi.CallFrames;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.elf.SymbolTable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a binary that holds V8 says about it. It keeps nothing of the file. */
final class Engine {
  private static final String PREFIX = "v8dbg_";
  private static final byte[] MAJOR = "_ZN2v88internal7Version6major_E".getBytes(UTF_8);
  private static final byte[] MINOR = "_ZN2v88internal7Version6minor_E".getBytes(UTF_8);
  private static final byte[] BYTECODE_SIZES =
      "_ZN2v88internal11interpreter9Bytecodes14kBytecodeSizesE".getBytes(UTF_8);
  private static final int MOST_BYTECODE_SIZES = 3 * 256;

  /** The builtins take more than a megabyte. */
  private static final int PROBE_STRIDE = 64 << 10;

  /** Functions are padded by less than this. */
  private static final int PADDING = 64;

  /** As {@link V8Layout} takes them. */
  final Map<String, Integer> constants = new HashMap<>();

  /** The size of each bytecode at its three widths. Empty if the symbol was stripped. */
  byte[] bytecodeSizes = {};

  // The file offsets of the builtins, among which are the interpreter and its handlers
  long builtinsStart;
  long builtinsEnd;

  private Engine() {}

  /** Null if the binary has no V8, or does not export it. */
  static @Nullable Engine in(ElfFile elf) {
    Engine engine = new Engine();
    engine.readSymbols(elf, elf.dynamicSymbols());
    if (engine.constants.isEmpty()) {
      return null;
    }
    if (engine.bytecodeSizes.length == 0) {
      engine.readSymbols(elf, elf.symbols());
    }
    engine.findBuiltins(elf);
    return engine;
  }

  boolean hasBuiltinsOf(Engine other) {
    return builtinsStart == other.builtinsStart && builtinsEnd == other.builtinsEnd;
  }

  private void readSymbols(ElfFile elf, SymbolTable symbols) {
    for (int i = 0; i < symbols.count(); i++) {
      if (symbols.type(i) != SymbolTable.OBJECT || !symbols.isDefined(i)) {
        continue;
      }
      long size = symbols.size(i);
      if (size == Integer.BYTES) {
        String key = keyOf(symbols, i);
        if (key != null) {
          // A constant that is zero has no bytes in the file.
          Bytes content = elf.contentAt(symbols.value(i));
          constants.putIfAbsent(key, content.size() < size ? 0 : content.i32(0));
        }
      } else if (size <= MOST_BYTECODE_SIZES && symbols.isNamed(i, BYTECODE_SIZES)) {
        bytecodeSizes = elf.contentAt(symbols.value(i)).toArray(0, size);
      }
    }
  }

  private static @Nullable String keyOf(SymbolTable symbols, int index) {
    if (symbols.initial(index) != PREFIX.charAt(0)) {
      return symbols.isNamed(index, MAJOR)
          ? V8Layout.MAJOR
          : symbols.isNamed(index, MINOR) ? V8Layout.MINOR : null;
    }
    String name = symbols.name(index);
    if (!name.startsWith(PREFIX)) {
      return null;
    }
    // Of type_Class__NAME and class_Class__field__Type, the last part differs between versions.
    int end = name.indexOf("__");
    end = name.startsWith("class_", PREFIX.length()) ? name.indexOf("__", end + 2) : end;
    return name.substring(PREFIX.length(), end < 0 ? name.length() : end);
  }

  /** They are the longest stretch with no call-frame information, in a stripped binary too. */
  private void findBuiltins(ElfFile elf) {
    CallFrames frames = new CallFrames(elf, () -> null, new Diagnostics());
    for (Segment segment : elf.segments()) {
      if (segment.isLoad() && segment.isExecutable()) {
        long size = Math.clamp(segment.memorySize(), 0, elf.bytes().size());
        findBuiltins(elf, frames, segment.address(), segment.address() + size);
      }
    }
  }

  private void findBuiltins(ElfFile elf, CallFrames frames, long from, long to) {
    long described = -1;
    for (long at = from; at < to; at += PROBE_STRIDE) {
      if (!isDescribed(frames, at)) {
        continue;
      }
      if (described >= 0 && at - described > 2 * PROBE_STRIDE) {
        long start = lastBare(frames, described + PROBE_STRIDE, described);
        long end = lastBare(frames, at - PROBE_STRIDE, at) + 1;
        if (end - start > builtinsEnd - builtinsStart) {
          builtinsStart = elf.fileOffset(start);
          builtinsEnd = builtinsStart + end - start;
        }
      }
      described = at;
    }
  }

  /** Goes from an address that is not described towards one that is, as far as it can. */
  private static long lastBare(CallFrames frames, long firstBare, long firstDescribed) {
    long bare = firstBare;
    long described = firstDescribed;
    int away = described > bare ? PADDING : -PADDING;
    while (Math.abs(described - bare) > 1) {
      long middle = (bare + described) / 2;
      // Padding between two functions is told by a described neighbour on the builtins' side.
      if (frames.find(middle) != null || frames.find(middle - away) != null) {
        described = middle;
      } else {
        bare = middle;
      }
    }
    return bare;
  }

  private static boolean isDescribed(CallFrames frames, long address) {
    return frames.find(address) != null || frames.find(address + PADDING) != null;
  }
}
