package dev.footfall.internal.runtime.cpython;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32LE;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.runtime.StaleException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads one process's code objects while it runs on, and keeps them. Thread-safe. */
final class CodeObjectReader {
  private static final int MOST_KEPT = 1 << 15;
  private static final int MOST_KEPT_BYTES = 16 << 20;
  private static final int LONGEST_STRING = 2048;
  private static final int LONGEST_TABLE = 4 << 20;
  private static final int LONGEST_BYTECODE = 1 << 28;
  private static final byte[] TYPE_NAME = "code\0".getBytes(ISO_8859_1);

  // Bits of a string's state. The three from KIND_SHIFT on are the size of a character.
  private static final int KIND_SHIFT = 2;
  private static final int COMPACT = 1 << 5;
  private static final int ASCII = 1 << 6;

  private final PythonLayout layout;
  private final RemoteMemory memory;
  private final LongObjectHashMap<Code> known = new LongObjectHashMap<>();
  private LongObjectHashMap<Code> inLastStack = new LongObjectHashMap<>();
  private long keptBytes;
  private long bytesOfStack;
  private long codeType = -1;

  CodeObjectReader(PythonLayout layout, RemoteMemory memory) {
    this.layout = layout;
    this.memory = memory;
  }

  /** Throws a {@link StaleException} unless each frame stands in a code object. */
  synchronized PythonStack name(RawFrames raw) {
    LongObjectHashMap<Code> inStack = new LongObjectHashMap<>();
    List<EvaluatorCall> calls = new ArrayList<>(raw.ends.size());
    int next = 0;
    bytesOfStack = 0;
    for (int call = 0; call < raw.ends.size(); call++) {
      List<EvaluatorCall.Frame> frames = new ArrayList<>();
      for (; next < raw.ends.get(call); next++) {
        RawFrames.Frame frame = raw.frames.get(next);
        Code code = inStack.get(frame.code());
        if (code == null) {
          code = codeAt(frame.code());
          inStack.put(frame.code(), code);
        }
        if (!code.isShim()) {
          frames.add(new EvaluatorCall.Frame(frame.address(), code, offsetOf(frame, code)));
        }
      }
      calls.add(new EvaluatorCall(raw.anchors.get(call), frames));
    }
    inLastStack = inStack;
    return new PythonStack(calls, raw.isCut);
  }

  /** Whether the process has put something else in its place. One that has ended has not. */
  synchronized boolean isReplaced(Code code) {
    try {
      return memory.read(code.address, new byte[1], 0, 1) == 1
          && !headerAt(code.address).isSameAs(code.header);
    } catch (StaleException _) {
      return true;
    }
  }

  private int offsetOf(RawFrames.Frame frame, Code code) {
    long offset =
        switch (layout.minor()) {
          case 9 -> frame.instruction();
          case 10 -> frame.instruction() * LineTables.CODE_UNIT;
          default -> frame.instruction() - code.start();
        };
    if (offset < -LineTables.CODE_UNIT || offset > code.header.size()) {
      throw new StaleException("a Python stack was read with an instruction outside its code");
    }
    return (int) offset;
  }

  private Code codeAt(long address) {
    Code.Header header = headerAt(address);
    Code code = known.get(address);
    // Code that is made and dropped in a loop may get the very same addresses for all its parts.
    if (code != null
        && code.header.isSameAs(header)
        && (inLastStack.containsKey(address) || code.name.equals(stringAt(header.name())))) {
      return code;
    }
    long tableSize = read(header.lines() + PythonLayout.OBJECT_SIZE, Long.BYTES).u64(0);
    int size = Math.clamp(tableSize, 0, LONGEST_TABLE);
    bytesOfStack += size;
    if (bytesOfStack > MOST_KEPT_BYTES) {
      throw new StaleException("a Python stack was read with tables of an impossible size");
    }
    Bytes lines = read(header.lines() + PythonLayout.BYTES_CONTENT, size);
    String name = stringAt(header.name());
    code = new Code(address, header, name, stringAt(header.file()), layout.minor(), lines);
    keptBytes += size + name.length() + code.file.length();
    if (known.size() == MOST_KEPT || keptBytes > MOST_KEPT_BYTES) {
      known.clear();
      keptBytes = 0;
    }
    known.put(address, code);
    return code;
  }

  private Code.Header headerAt(long address) {
    PythonLayout.CodeObject fields = layout.code();
    Bytes object = read(address, fields.lines() + Long.BYTES);
    long type = object.u64(PythonLayout.OBJECT_TYPE);
    if (type != codeType) {
      long typeName = read(type + PythonLayout.TYPE_NAME, Long.BYTES).u64(0);
      if (!Arrays.equals(copy(typeName, TYPE_NAME.length), TYPE_NAME)) {
        throw new StaleException("a Python stack was read with an object that is no code");
      }
      codeType = type;
    }
    long bytecode = address + fields.bytecode();
    long size = object.u64(PythonLayout.OBJECT_SIZE) * LineTables.CODE_UNIT;
    if (!layout.inlinesCalls()) {
      long holder = object.u64(fields.bytecode());
      bytecode = holder + PythonLayout.BYTES_CONTENT;
      size = read(holder + PythonLayout.OBJECT_SIZE, Long.BYTES).u64(0);
    }
    if (size <= 0 || size > LONGEST_BYTECODE) {
      throw new StaleException("a Python stack was read with code of an impossible size");
    }
    return new Code.Header(
        object.u64(fields.name()),
        object.u64(fields.file()),
        object.u64(fields.lines()),
        object.i32(fields.firstLine()),
        bytecode,
        size);
  }

  private String stringAt(long address) {
    Bytes object = read(address, PythonLayout.STRING_STATE + 1);
    int state = object.u8(PythonLayout.STRING_STATE);
    int width = state >> KIND_SHIFT & 7;
    Charset charset =
        switch (width) {
          case 1 -> ISO_8859_1;
          case 2 -> UTF_16LE;
          case 4 -> UTF_32LE;
          default ->
              throw new StaleException("a Python stack was read with a name that is no string");
        };
    long characters = address + layout.stringHeader((state & ASCII) != 0);
    if ((state & COMPACT) == 0) { // an instance of a subclass, such as a path
      characters = read(address + layout.stringHeader(false), Long.BYTES).u64(0);
    }
    int length = Math.clamp(object.u64(PythonLayout.OBJECT_SIZE), 0, LONGEST_STRING);
    return new String(copy(characters, length * width), charset);
  }

  private Bytes read(long address, int length) {
    return Bytes.of("a Python object", copy(address, length));
  }

  private byte[] copy(long address, int length) {
    byte[] bytes = new byte[length];
    if (memory.read(address, bytes, 0, length) < length) {
      throw new StaleException("a Python stack was read with a pointer to nothing");
    }
    return bytes;
  }
}
