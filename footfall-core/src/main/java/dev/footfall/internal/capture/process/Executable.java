package dev.footfall.internal.capture.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import java.io.File;

/** Tells what a program is without running it, since any program may be named node or python. */
record Executable(File file) {
  /** Without links. */
  File real() {
    return Caller.withoutLinks(file);
  }

  /** Whether pyenv, asdf, mise or their like put it in the place of the runtime that it starts. */
  boolean isShim() {
    File directory = file.getAbsoluteFile().getParentFile();
    return directory != null && directory.getName().equals("shims");
  }

  /** The names of its dynamic symbols and libraries; empty for a script. */
  String linkedNames() {
    try {
      Bytes names = ElfFile.open(file.toPath()).content(".dynstr");
      return new String(names.toArray(0, names.size()), ISO_8859_1);
    } catch (FootfallException noReadableElf) {
      return "";
    }
  }
}
