// The solver, off the page's own thread.
import { serve } from "../workers.js";
import { advise, plan } from "./advice.js";

serve({ advise, plan });
