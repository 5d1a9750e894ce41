package dev.footfall.internal.runtime.go;

import org.jspecify.annotations.Nullable;

/** What differs between the versions of the function table. Offsets are in bytes. */
enum TableLayout {
  /** Go 1.18 and 1.19, which have no start lines. */
  GO_1_18(0xfffffff0, 40, 20, 12, 38),
  /** Go 1.20 and later. */
  GO_1_20(0xfffffff1, 44, 16, 4, 40);

  private final int magic;

  /** Of a function's fixed part, which ends with its flags, a spare byte and a count. */
  final int functionSize;

  final int inlinedCallSize;

  /** Where an inlined call has its name. The call site follows, and then any start line. */
  final int inlinedName;

  /** The first word of the module's data that may be the base of the functions' data. */
  final int dataBaseWord;

  TableLayout(int magic, int functionSize, int inlinedCallSize, int inlinedName, int dataBaseWord) {
    this.magic = magic;
    this.functionSize = functionSize;
    this.inlinedCallSize = inlinedCallSize;
    this.inlinedName = inlinedName;
    this.dataBaseWord = dataBaseWord;
  }

  static @Nullable TableLayout withMagic(int magic) {
    return magic == GO_1_20.magic ? GO_1_20 : magic == GO_1_18.magic ? GO_1_18 : null;
  }

  boolean hasStartLines() {
    return this != GO_1_18;
  }
}
