package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.nio.ByteBuffer;

/** Reads what V8 calls a function's shared information, and notices when its address is reused. */
final class FunctionReader {
  /** The first field, which leads to the bytecode. */
  private static final int DATA = 8;

  private static final int BYTECODE_OF_INTERPRETER_DATA = 8;

  // What a function has in place of its bytecode, once V8 has flushed that
  private static final int UNCOMPILED_NAME = 8;
  private static final int UNCOMPILED_START = 16;
  private static final int UNCOMPILED_END = 20;

  // A scope's fields and flags
  private static final int SCOPE_FLAGS = 8;
  private static final int SCOPE_LOCALS = 24;
  private static final int SCOPE_FIXED_START = 32;
  private static final int MOST_LISTED_LOCALS = 74;
  private static final int HAS_CLASS_VARIABLE = 1 << 10;
  private static final int HAS_NAME = 3 << 12;
  private static final int HAS_INFERRED_NAME = 1 << 14;

  private static final int MOST_KNOWN = 1 << 16;

  /** A function, and what the object at its address held when it was read. */
  private record Known(JsFunction function, long scope, long script, int scriptId) {}

  private final Heap heap;
  private final V8Layout layout;
  private final Scripts scripts;
  private final LongObjectHashMap<Known> known = new LongObjectHashMap<>();

  /** By the field that leads to the script, as read in this round. */
  private final LongIntHashMap scriptIds = new LongIntHashMap();

  FunctionReader(Heap heap) {
    this.heap = heap;
    layout = heap.layout;
    scripts = new Scripts(heap);
  }

  void endRound() {
    if (!scriptIds.isEmpty()) {
      scriptIds.clear();
    }
  }

  ByteBuffer header(long shared) {
    return heap.object(shared, layout.sharedScript + Heap.WORD, layout.sharedType);
  }

  /** Whether a function with this header runs the bytecode at an address. */
  boolean runs(ByteBuffer header, long bytecode) {
    long data = header.getLong(DATA);
    if (data != bytecode && heap.typeOf(data) == layout.codeType) {
      data = heap.field(data, layout.codeData);
    }
    return data == bytecode || bytecodeIn(data) == bytecode;
  }

  /** Looks through the holder that a function has if it is given an interpreter of its own. */
  long bytecodeIn(long data) {
    return heap.typeOf(data) == layout.interpreterDataType
        ? heap.field(data, BYTECODE_OF_INTERPRETER_DATA)
        : data;
  }

  /** The function that is at an address now. While that is the same one, so is the object. */
  JsFunction at(long shared, ByteBuffer header) {
    long scope = header.getLong(layout.sharedName);
    long script = header.getLong(layout.sharedScript);
    if (!scriptIds.containsKey(script)) {
      scriptIds.put(script, scripts.idOf(scripts.find(script)));
    }
    int id = scriptIds.get(script);
    Known before = known.get(shared);
    if (before != null
        && before.scope == scope
        && before.script == script
        && before.scriptId == id) {
      return before.function;
    }
    Script source = scripts.read(scripts.find(script));
    JsFunction function =
        heap.typeOf(scope) == layout.scopeInfoType
            ? fromScope(scope, source)
            : fromUncompiled(shared, header.getLong(DATA), source);
    ByteBuffer after = header(shared);
    Heap.require(
        after.getLong(layout.sharedName) == scope && after.getLong(layout.sharedScript) == script);
    if (known.size() >= MOST_KNOWN) {
      known.clear();
    }
    known.put(shared, new Known(function, scope, script, id));
    return function;
  }

  /**
   * After its fixed fields a scope has the names of its locals or one table of them, a word for
   * each local, and then those that its flags announce: a class variable, the function's name and
   * its slot, and the inferred name. Its range in the source is last, or else among the fixed.
   */
  private JsFunction fromScope(long scope, Script script) {
    int at = (1 + layout.scopeFirstVariable) * Heap.WORD;
    boolean hasFixedRange = at > SCOPE_FIXED_START;
    ByteBuffer fixed = heap.object(scope, at);
    int flags = Heap.eitherInteger(fixed.getLong(SCOPE_FLAGS));
    int locals = Heap.smallInteger(fixed.getLong(SCOPE_LOCALS));
    at += ((locals <= MOST_LISTED_LOCALS ? locals : 1) + locals) * Heap.WORD;
    at += (flags & HAS_CLASS_VARIABLE) != 0 ? Heap.WORD : 0;
    String name = "";
    if ((flags & HAS_NAME) != 0) {
      name = HeapStrings.nameIn(heap, scope, at);
      at += 2 * Heap.WORD;
    }
    if ((flags & HAS_INFERRED_NAME) != 0) {
      name = name.isEmpty() ? HeapStrings.nameIn(heap, scope, at) : name;
      at += Heap.WORD;
    }
    at = hasFixedRange ? SCOPE_FIXED_START : at;
    long start = heap.field(scope, at);
    long end = heap.field(scope, at + Heap.WORD);
    Heap.require(Heap.isSmallInteger(start) && Heap.isSmallInteger(end));
    return new JsFunction(name, script, Heap.smallInteger(start), Heap.smallInteger(end));
  }

  private JsFunction fromUncompiled(long shared, long data, Script script) {
    ByteBuffer uncompiled = heap.object(data, UNCOMPILED_END + Integer.BYTES);
    Heap.require(layout.isUncompiled(heap.typeOf(uncompiled)));
    String name = HeapStrings.nameIn(heap, shared, layout.sharedName);
    name = name.isEmpty() ? HeapStrings.nameIn(heap, data, UNCOMPILED_NAME) : name;
    return new JsFunction(
        name, script, uncompiled.getInt(UNCOMPILED_START), uncompiled.getInt(UNCOMPILED_END));
  }
}
