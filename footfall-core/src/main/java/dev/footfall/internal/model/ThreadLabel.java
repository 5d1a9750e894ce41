package dev.footfall.internal.model;

/** A thread, under the name that it had at some time. */
public record ThreadLabel(int pid, int tid, String command) {
  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof ThreadLabel that
        && that.tid == tid
        && that.pid == pid
        && that.command.equals(command);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * pid + tid) + command.hashCode();
  }
}
