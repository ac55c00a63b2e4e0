// The browser is in the home, so its time zone is the likeliest one.
const zones = document.querySelector('[name="home-time_zone"]');
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones.value === "UTC" && [...zones.options].some((option) => option.value === here)) zones.value = here;
