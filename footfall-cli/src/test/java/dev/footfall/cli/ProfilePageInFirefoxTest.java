package dev.footfall.cli;

class ProfilePageInFirefoxTest extends ProfilePageTest {
  @Override
  Browser launch() {
    return Browser.firefox();
  }
}
