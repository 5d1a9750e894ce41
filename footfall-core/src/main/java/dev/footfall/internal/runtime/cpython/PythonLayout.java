package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.bytes.Bytes;

/**
 * Where a 64-bit CPython keeps what is read of it. The offsets are those of its headers, and are
 * the same in every release of a minor version.
 */
record PythonLayout(int minor, Lists lists, ThreadState thread, Frame frame, CodeObject code) {
  static final int OLDEST = 9;
  static final int NEWEST = 14;

  /** The first version that begins {@code _PyRuntime} with a table of its own offsets. */
  static final int SELF_DESCRIBING = 13;

  /** Stands for the offset of a field that a version lacks. */
  static final int ABSENT = -1;

  // The same in all versions.
  static final int OBJECT_TYPE = 8;
  static final int OBJECT_SIZE = 16;
  static final int TYPE_NAME = 24;
  static final int BYTES_CONTENT = 32;
  static final int STRING_STATE = 32;
  static final int NEXT_THREAD_STATE = 8;

  /** From {@code _PyRuntime} to every thread state. */
  record Lists(int firstInterpreter, int nextInterpreter, int firstThreadState) {}

  /**
   * {@code PyThreadState}.
   *
   * @param top the innermost frame, or the innermost {@code _PyCFrame} in a version that has those
   */
  record ThreadState(int top, int pthread, int cframeFrame, int cframePrevious) {}

  /**
   * {@code PyFrameObject}, or from 3.11 on {@code _PyInterpreterFrame}.
   *
   * @param boundary the byte that tells where the evaluator was entered
   */
  record Frame(int previous, int code, int instruction, int boundary) {}

  /**
   * {@code PyCodeObject}.
   *
   * @param bytecode a pointer to a bytes object, or from 3.11 on the instructions themselves
   */
  record CodeObject(int name, int file, int firstLine, int lines, int bytecode) {}

  /** {@code runtime} is {@code _PyRuntime} as the binary has it. */
  static PythonLayout of(int minor, Bytes runtime) {
    return switch (minor) {
      case 9, 10 ->
          new PythonLayout(
              minor,
              new Lists(32, 0, 8),
              new ThreadState(24, 176, ABSENT, ABSENT),
              new Frame(24, 32, minor == 9 ? 104 : 96, ABSENT),
              new CodeObject(112, 104, 40, 120, 48));
      case 11 ->
          new PythonLayout(
              minor,
              new Lists(40, 0, 16),
              new ThreadState(56, 152, 8, 16),
              new Frame(48, 32, 56, 68),
              new CodeObject(128, 112, 72, 136, 184));
      case 12 ->
          new PythonLayout(
              minor,
              new Lists(40, 0, 72),
              new ThreadState(56, 136, 0, 8),
              new Frame(8, 0, 56, 70),
              new CodeObject(128, 112, 68, 136, 192));
      default ->
          // The runtime's and the interpreter's state are large, and differ from build to build.
          new PythonLayout(
              minor,
              new Lists(runtime.i32(40), runtime.i32(64), runtime.i32(72)),
              new ThreadState(72, 152, ABSENT, ABSENT),
              new Frame(8, 0, 56, minor == 13 ? 70 : 74),
              new CodeObject(128, 112, 68, 136, minor == 13 ? 200 : 208));
    };
  }

  /** Whether one call of the evaluator runs many Python frames, and not just one. */
  boolean inlinesCalls() {
    return minor >= 11;
  }

  /** Whether each call of the evaluator links in a frame of its own, on the native stack. */
  boolean hasEntryFrames() {
    return minor >= 12;
  }

  /** The size of a string's header, after which its characters follow. */
  int stringHeader(boolean isAscii) {
    if (minor >= 12) {
      return isAscii ? 40 : 56;
    }
    return isAscii ? 48 : 72;
  }
}
