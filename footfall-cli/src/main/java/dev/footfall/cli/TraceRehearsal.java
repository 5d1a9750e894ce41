package dev.footfall.cli;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.pt.AddressForm;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.PacketType;
import dev.footfall.trace.TraceFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The part of the {@link Rehearsal} that decodes a made-up trace of a program's first steps. */
final class TraceRehearsal {
  private TraceRehearsal() {}

  static void run(Path program) throws IOException {
    long entry = ElfFile.open(program).entry();
    PacketEncoder packets = new PacketEncoder().packet(PacketType.PSB).packet(PacketType.TSC, 1);
    packets.packet(PacketType.PSBEND).mode(Long.SIZE).address(PacketType.TIP_PGE, entry);
    packets.address(PacketType.TIP, entry).address(PacketType.TIP_PGD, AddressForm.SUPPRESSED, 0);
    Path trace = Files.write(Path.of("trace.pt"), packets.toArray());
    for (TraceFormat format : TraceFormat.values()) {
      Rehearsal.run("trace -q --format " + format.name(), trace, "--elf", program);
    }
  }
}
