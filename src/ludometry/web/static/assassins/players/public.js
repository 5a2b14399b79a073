// The public page: it keeps itself up to date, and checks a draw's proof.
import { onSubmit } from "../../shared/action.js";
import { $ } from "../../shared/dom.js";
import { keepUpToDate } from "./live.js";
import { checkDraw } from "./proof.js";

keepUpToDate(60, () => $("#check") && onSubmit($("#check"), checkDraw));
