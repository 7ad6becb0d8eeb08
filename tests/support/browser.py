"""Headless Chromium and Firefox, and the `riffle web` that it visits."""

import os
import shutil
import subprocess
import time
from contextlib import suppress

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service as ChromiumService
from selenium.webdriver.firefox.service import Service as FirefoxService

PATIENCE_SECONDS = 60
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,900"
)


def has_chromium():
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


def has_firefox():
    return bool(shutil.which("firefox-esr") and shutil.which("geckodriver"))


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=ChromiumService(shutil.which("chromedriver")), options=options)


def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("--headless")
    service = FirefoxService(shutil.which("geckodriver"), log_path=os.devnull)
    driver = webdriver.Firefox(service=service, options=options)
    driver.set_window_size(1280, 900)
    return driver


class Site:
    def __init__(self, riffle, *options):
        self.process = riffle.start("web", *options, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def stop(self):
        self.process.terminate()
        self.process.stdout.close()
        assert self.process.wait(PATIENCE_SECONDS) == 0


class Browser:
    def __init__(self, start=start_chromium):
        self.driver = start()

    def open(self, address, choices=""):
        self.driver.get(f"{address}#{choices}")

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.driver.execute_script(script, selector)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := condition()):
            assert time.monotonic() < deadline, self.texts("body")
            time.sleep(0.02)
        return found

    def wait_for(self, selector, wanted=""):
        """The text of the first such element that holds the wanted text."""
        return self.until(lambda: [text for text in self.texts(selector) if wanted in text])[0]

    def press(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def element(self, selector):
        self.wait_for(selector)
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        """Clicks it, even if the page redraws it just then."""

        def attempt():
            with suppress(StaleElementReferenceException):
                self.element(selector).click()
                return True

        self.until(attempt)

    def enter(self, selector):
        """Presses Enter on it."""
        self.wait_for(selector)
        self.driver.execute_script("document.querySelector(arguments[0]).focus()", selector)
        self.press(webdriver.Keys.ENTER)

    def focused(self):
        return self.driver.execute_script("return document.activeElement.dataset.key")

    def forget(self):
        """Leaves the page, as one who has never been there."""
        self.driver.delete_all_cookies()
        self.driver.get("about:blank")

    def emulate(self, width, height, scheme="light"):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def errors(self):
        """What scripts have thrown, or the content policy has blocked, since the last call."""
        entries = self.driver.get_log("browser")
        return [entry["message"] for entry in entries if entry["source"] != "network"]
