// The build puts the package's module here as uplot.js.
export { default } from "uplot";
