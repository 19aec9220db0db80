var Se=e=>e.length>21?`\u2026${e.slice(-20)}`:e;function ke(e,t){let n=[];for(let r=e;r<t;r++)n.push(r);return n}function It({boxes:e,looks:t,tensors:n,types:r,typeOf:s,groups:o,segments:l,placed:i,...a}){let p=0;function c(h){let[x,v,m,g]=t[h[0]],w=ke(p,p+h[2]);return p+=w.length,{kind:x,title:v,label:m,size:g,name:h[1],writes:w,reads:h.slice(3)}}function f(h,x){let[v,m,g,w]=r[s[x]];return{name:h,
type:v,bytes:m,shape:g,size:w}}let u=([h,x,v,m,g],w)=>({title:h,backward:v,enters:m,leaves:g,boxes:ke(l[w-1]?.[1]??0,x),...i[w]});return{...a,boxes:e.map(c),tensors:n.map(f),groups:o.map(([h,x,v,m,g],w)=>({id:w,title:h,first:x,last:v,parent:m,isFusion:g})),segments:l.map(u)}}function Pt(e,t,n){for(let[r,s]of Object.entries(t))r.startsWith("on")?e.addEventListener(r.slice(2),s):s!==!1&&s!=null&&e.setAttribute(r,s===!0?"":s);return B(e,n)}function B(e,...t){e.replaceChildren();for(let n of t.flat(1/0))n!=null&&n!==!1&&e.append(n);return e}function Dt(e,t){let n=new Set(t);for(let s of[...e.children])n.has(s)||s.remove();let r=e.firstElementChild;for(let s of t)s===r?r=s.
nextElementSibling:e.insertBefore(s,r)}function d(e,t={},...n){return Pt(document.createElement(e),t,n)}function Ie(e,t){function n(){o.value!==o.defaultValue&&(o.defaultValue=o.value,t(o))}let o=d("input",{spellcheck:"false",onkeydown:l=>l.key==="Enter"&&n(),onblur:()=>o.getRootNode().activeElement!==o&&n(),...e});return o}function Pe(e,t){let n=e.value!==e.defaultValue&&e.getRootNode().activeElement===
e;e.defaultValue=t,!n&&e.value!==t&&(e.value=t)}function N(e,t={},...n){return Pt(document.createElementNS("http://www.w3.org/2000/svg",e),t,n)}function De(e,t,n,r){let s=r*Math.SQRT2;return e==="in-kernel"?`M${t-s/2} ${n-s/2}h${s}v${s}h${-s}z`:`M${t} ${n-r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`}function Fe(e,t){e.getAttribute("class")!==t&&e.setAttribute("class",t)}function je(e){let t=d("span",{class:"\
size-bar"});return t.style.setProperty("--value",e),t}function He(e,t){return e.style.setProperty("--largest",t.find(({scale:n})=>n)?.scale()??1),e}var Ft=9,pr="Letters name the axes as they lie in memory. Digits give their places in that tensor's own shape, so NCHW and NHWC are both 0123 where the shape itself is in that order.";function ur(e){let t=e.filter(({letters:n})=>n);return new Set(t.map(({digits:n})=>n)).size<new Set(t.map(({letters:n,digits:r})=>n+r)).size}function jt(e){return N("svg",{class:`edge ${e}`,width:28,height:8},N("path",
{class:"line",d:"M1 4H27"}))}function fr(){return N("svg",{width:18,height:12},N("rect",{class:"backward",x:1,y:1,width:16,height:10,rx:3}))}function ue(e){return N("svg",{width:14,height:14},N("path",{class:`mark ${e}`,d:De(e,7,7,5.5)}))}function Ht(e,t){let n=d("div",{class:"legend"}),r=(s,o,l)=>d("span",{title:s},o,l);return{element:n,update(s){let o=e.entries();B(n,o.slice(0,Ft).map(({key:l,count:i})=>r(
`${i} tensors, with their axes from outermost to innermost`,jt(e.classOf(l)),l)),o.length>Ft&&r("Read their labels",jt("order-other"),"others"),d("span",{class:"spacer"}),ur(e.inUse())&&d("span",{class:"muted hint",title:pr},"digits count a tensor's own axes"),t.segments.some(({backward:l})=>l)&&r("Autograd runs these nodes to get the gradients",fr(),"backward pass"),r("A transpose or reshape of t\
he model moves data",ue("explicit"),"explicit copy"),r("A use needs another layout than its tensor has",ue("inserted"),"inserted copy"),s.copies.some(({kind:l})=>l==="in-kernel")&&r("The operator copies inside itself",ue("in-kernel"),"in-kernel copy"),s.padded.length>0&&r("With its padding, a tensor takes this many times its size",d("b",{class:"padding"},"\xD72"),"padded"),s.ambiguous.length>0&&r(
"Other dim orders describe the same bytes",d("b",{},"*"),"ambiguous"))}}}function Ze(e){let t=[],n=e.tensors.map(()=>[]),r=e.boxes.map(i=>i.reads.length>1?[...new Set(i.reads)]:i.reads);e.boxes.forEach((i,a)=>{for(let p of i.writes)t[p]=a;for(let p of r[a])n[p].push(a)});let s=i=>r[i].map(a=>t[a]),o=i=>e.boxes[i].writes.flatMap(a=>n[a]);function l(i,a){let p=new Set([i]);for(let c of p)for(let f of a(c))p.add(f);return p}return{writers:t,readers:n,reads:r,producers:s,consumers:o,
reach:l}}function J(e){if(e<1024)return`${e} B`;let t=["KiB","MiB","GiB","TiB"],n=e/1024;for(;n>=1023.5&&t.length>1;)n/=1024,t.shift();return`${n.toFixed(n>=99.95?0:1)} ${t[0]}`}var xe=e=>e?`${e>0?"+":"\u2212"}${J(Math.abs(e))}`:"\xB10",se=(e,t=e.strategy)=>e.totals.find(n=>n.strategy===t),Qe=e=>e.same?`${e.from}, ${e.same}`:`${e.from} \u2192 ${e.to}`;var Le={error:"\u26A0 ",unmodelled:"\u26A0 ",unsure:"\u26A0 ",check:"? "},mr={key:"",letters:"",digits:""},hr={of:e=>e.bytes??0,sum:e=>e.some(t=>t.bytes===null)?"size ?":J(e.reduce((t,n)=>t+n.bytes,0)),about:e=>`${e.from} \u2192 ${e.to}, ${e.size}`},gr=({letters:e,digits:t})=>({key:"",letters:"",digits:`${e||t}?`});function Wt(e,t,{changes:n,editedBox:r,settled:s}){let o=c=>e.orders[e.tensorOrders[c]];
function l(c){return!s||!o(c).key?o(c):s.orders.has(c)?s.orders.get(c):s.wanted.has(c)?gr(s.wanted.get(c)):mr}let i=c=>l(c).digits===o(c).digits,a=new Map;for(let[c,f]of e.copies.entries())(!s||s.copies.has(c))&&a.set(f.box,[...a.get(f.box)??[],f]);let p=e.notices.filter(({kind:c,box:f})=>c in Le&&(!s||c!=="error"||s.boxes.has(f))).reverse();return{orderOf:l,classOf:c=>t.classOf(l(c).key),copiesAt:a,
scale:hr,largestCopy:e.copies.reduce((c,f)=>Math.max(c,f.bytes??0),1),flags:new Map(p.map(({box:c,kind:f})=>[c,f])),padded:new Map(e.padded.filter(({tensor:c})=>i(c)).map(c=>[c.tensor,c])),pruned:new Set(e.pruned),ambiguous:new Set(e.ambiguous.filter(i)),pinned:new Set(e.pins.map(c=>c.tensor)),changed:s?new Map([...s.fresh].map(c=>[c,""])):n?.tensors??new Map,flashes:!0,editedBox:s?.box??r??0}}var xr=8;function Ut(e,t=""){let n=0;for(;n<e.length&&e[n]===t[n];)n++;let r=e.lastIndexOf("/",n-1);return n&&r>xr?`\u2026${e.slice(r)}`:e}var Gt=e=>e.split(/(?<=[/.])/).map(t=>[t,d("wbr")]);function me(e,t){return d("code",{title:e},Gt(Ut(e,t)))}function Z(e,t,n){return d("a",{class:"link",role:"link",tabindex:0,title:e,onclick:t,onkeydown:s=>s.key==="Enter"&&t()},Gt(Ut(e,n)))}var Vt=e=>`${e[0].toUpperCase()}${e.slice(1)}`;function V(e,...t){return d("section",{},d("h3",{},e),t)}function ee(e,t,n){let r=e.length>t&&d("p",{class:"muted"},`and ${(e.length-t).toLocaleString("en")} more`);return[d("ul",{},e.slice(0,t).map(n)),r]}function et(e){return d("dl",{},e.map(([t,n])=>[d("dt",{},t),d("dd",{},n)]))}var Kt=6;function br(e,t){let n=new Set(t);return[e.filter(r=>!n.delete(r)),[...n]]}function qt(e,t){if(e.target!==t.target)return null;let n=(p,c)=>p.orders[p.tensorOrders[c]],r=(p,c)=>n(p,c).letters||n(p,c).digits,s=[];for(let p=0;p<t.tensorOrders.length;p++)n(t,p).digits!==n(e,p).digits&&s.push(p);let[o,l]=br(t.copies,e.copies),i=({box:p,name:c,where:f})=>`${p} ${f} ${c}`,a=(p,c,f)=>{let u=new Set(
c.map(i));return p.filter(h=>!u.has(i(h))).map(h=>({...h,change:f*h.bytes}))};return{tensors:new Map(s.map(p=>[p,`${r(e,p)} \u2192 ${r(t,p)}`])),copies:[...a(o,l,1),...a(l,o,-1)].sort((p,c)=>Math.abs(c.change)-Math.abs(p.change)),cost:se(t).bytes-se(e).bytes,failure:se(t).fails&&t.notices.find(({kind:p})=>p==="error")?.text,wasFailing:se(e).fails}}function tt({tensors:e,cost:t,failure:n,wasFailing:r}){
let s=`${e.size.toLocaleString("en")} ${e.size===1?"tensor":"tensors"}`;return`${n?`${r?"The model still fails":"This breaks the model"}: ${n} `:""}${s} changed layout; the cost ${t?`changed by ${xe(t)}`:"is the same"}.`}function We({scene:e,links:t,changes:n,goTo:r}){if(!n||n.tensors.size+n.copies.length===0)return null;let s=(i,a,...p)=>d("li",{class:"pin"},Z(i,()=>r(a)),p),o=({box:i,change:a})=>s(
e.boxes[i].name,i,d("span",{class:a>0||n.failure?"worse":"better"},`copy ${xe(a)}`)),l=([i,a])=>s(e.tensors[i].name,t.writers[i],d("code",{},a));return V("Last change",d("p",{},tt(n)),ee(n.copies,Kt,o),ee([...n.tensors],Kt,l))}var wr=["fill","stroke","stroke-width","stroke-dasharray","opacity"],vr=["fill","font-family","font-size","font-weight","text-anchor"],nt=30;function $e(e,t,n){let r=URL.createObjectURL(new Blob([t],{type:n}));d("a",{href:r,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(r),1e4)}function yr(e){let t=e.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);return t?`rgb(${t.slice(1).map(n=>Math.round(
n*255))})`:e}function Yt(e,{width:t,height:n},r){let s=e.cloneNode(!0),o=s.querySelectorAll("*");for(let[a,p]of e.querySelectorAll("*").entries()){let c=getComputedStyle(p),f=p.matches("text, tspan")?vr:p.matches("g, title")?["opacity"]:wr;for(let u of f)o[a].setAttribute(u,yr(c.getPropertyValue(u)))}for(let a of s.querySelectorAll(".fold"))a.remove();s.setAttribute("transform",`translate(${nt} 0)`);
let l={width:t+2*nt,height:n+nt},i=N("svg",l,N("rect",{...l,fill:r}),s);return new XMLSerializer().serializeToString(i).replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f]/g,"\uFFFD")}function Xt(e){let t=n=>typeof n=="string"?`"${n.replace(/^[=+\-@\t\r]/,"'$&").replaceAll('"','""')}"`:n??"";return`\uFEFF${e.map(n=>n.map(t).join(",")).join(`\r
`)}\r
`}var kr=2,Jt=e=>/^\d{1,15}$/.test(e.trim())?Number(e):e.trim(),Sr=e=>e.split(/[x×,\s()[\]]+/i).filter(Boolean).map(Jt);function Zt(e){let t=d("div",{class:"size-fields"}),n={dims:new Map,shapes:new Map},r=0;async function s(i){let a=(c,f)=>Object.fromEntries([...n[c]].filter(([,{value:u}])=>u.trim()).map(([u,{value:h}])=>[u,f(h)]));r++;let p=await e({action:"sizes",dims:a("dims",Jt),shapes:a("shap\
es",Sr)});r--,i.setAttribute("aria-invalid",!p),p||(i.defaultValue=i.dataset.shown)}function o(i){let a=Object.entries(n).flatMap(([f,u])=>i[f].map(({name:h})=>(u.set(h,Ie({"aria-label":`Size of ${h}`},s)),d("label",{},d("code",{title:h},h),u.get(h))))),p=a.splice(kr),c=p.length>0&&d("details",{},d("summary",{},`${p.length} more`),p);B(t,a.length>0&&d("h3",{},"Input sizes"),a,c)}function l(i,a,p){
[i.placeholder,i.dataset.shown]=[p,a],!(r>0)&&(Pe(i,a),i.value===a&&i.removeAttribute("aria-invalid"))}return{element:t,update(i){t.firstChild||o(i);for(let{name:a,given:p,example:c}of i.dims)l(n.dims.get(a),String(p??""),c===null?"any":`any, shown at ${c}`);for(let{name:a,given:p,declared:c}of i.shapes)l(n.shapes.get(a),p?.join("\xD7")??"",c??"any rank")}}}function Qt(e,{ask:t,act:n,showError:r}){let[s,o]=[d("pre",{hidden:!0}),Zt(n)],l=d("input",{type:"file",accept:".json",hidden:!0,async onchange(){let[u]=l.files;u&&await n({action:"load",name:u.name,text:await u.text()}),l.value=""}});async function i(u){let{text:h,error:x}=await t({action:u});return x&&r(x),h}async function a(){let u=await i("save");u&&$e(`${e.model}.plan.json`,u,"application/jso\
n")}async function p(){let u=await i("python");B(s,u).hidden=!u,u&&navigator.clipboard?.writeText(u).catch(()=>getSelection().selectAllChildren(s))}let c=(u,h,x)=>d("button",{title:h,onclick:x},u),f=d("div",{class:"buttons"},c("Save","Download the target, sizes and pins",a),c("Load","Open a saved plan",()=>l.click()),c("Copy as Python","Code that gives the plan shown",p),l);return{element:d("div",
{class:"dock",role:"group","aria-label":"Sizes and files"},o.element,f,s),update(){s.hidden=!0,o.update(e.inputs)}}}var en=({line:e})=>e?.source&&JSON.stringify([e.source,e.library_line]);function tn(e){let t=new Map;for(let n of e.filter(en)){let r=en(n);t.has(r)||t.set(r,{line:n.line,copies:[],bytes:0,largest:n});let s=t.get(r);s.copies.push(n),s.bytes+=n.bytes??0,n.bytes>s.largest.bytes&&(s.largest=n)}return[...t.values()].map(n=>({...n,box:n.largest.box})).sort((n,r)=>r.bytes-n.bytes)}function nn({source:e,
library_line:t}){return t?`${e} \u2192 ${t}`:e}var $r=30,ot=new WeakMap,be={error:["predicted failure","predicted failures"],unmodelled:["unmodelled op","unmodelled ops"],unsure:["unsure node","unsure nodes"],open:["open size","open sizes"],check:["run-time check","run-time checks"],note:["note","notes"]},Me=(e,t)=>({title:e,value:t,class:"tail",cell:n=>d("bdi",{},t(n))});function Ue(e,t){return{title:"Bytes",value:t,cell:s=>[d("span",{},t(s)===
null?"unknown":J(t(s))),je(t(s)??0)],scale:()=>e.reduce((s,o)=>Math.max(s,t(o)??0),1),class:"size",width:"124px"}}var rt={title:"Line",value:({line:e})=>e?.source??"",class:"tail",cell:({line:e})=>d("bdi",{},e?.source?nn(e):"")};function Mr(e){let t=({copies:r})=>[...new Set(r.map(({line:s})=>s.module).filter(Boolean))],n=r=>{let[s="",...o]=t(r);return o.length?`${s} and ${o.length} more`:s};return{
rows:e,empty:"No copy has a known line.",sorted:0,columns:[Ue(e,r=>r.bytes),{title:"Copies",value:r=>r.copies.length,width:"64px"},rt,{title:"Code",value:r=>r.line.source_text??"",class:"orders"},Me("Module",n)]}}function Tr(e,t){return{rows:e,sorted:0,columns:[{...Ue(e,n=>n.bytes),class:"size traffic"},Me("At",n=>n.at),Me("Tensor",n=>n.name),{title:"Kind",value:n=>n.kind,width:"104px"},...t?[rt]:
[]]}}function on(e,t,n){let r=a=>a.fusion?"fused":a.kind,s=({tensor:a})=>n.orders[n.tensorOrders[a]];if(!ot.has(e.tensors)){let a=({name:p,type:c,bytes:f},u)=>({name:p,type:c,bytes:f,tensor:u,box:t.writers[u]});ot.set(e.tensors,e.tensors.map(a))}let o=ot.get(e.tensors),l=!!e.code,i=n.copies.reduce((a,p)=>Math.max(a,Qe(p).length),10);return{Copies:{rows:n.copies,empty:"Nothing is copied.",sorted:0,
columns:[Ue(n.copies,a=>a.bytes),Me("At",a=>e.boxes[a.box].name),Me("Tensor",a=>a.name),{title:"From \u2192 to",value:Qe,class:"orders whole",width:`${Math.min(i,$r)*7+20}px`},{title:"Kind",value:r,cell:a=>[ue(a.kind),r(a)],class:"kind",width:"104px"},...l?[rt]:[]]},...l&&{Lines:Mr(tn(n.copies))},...n.traffic.length>0&&{Traffic:Tr(n.traffic,l)},Tensors:{rows:o,empty:"There are no tensors.",columns:[
{...Ue(o,a=>a.bytes),class:"size plain"},Me("Tensor",a=>a.name),{title:"Op",value:a=>e.boxes[a.box].title},{title:"Type",value:a=>a.type,class:"orders"},{title:"Layout",value:a=>`${s(a).letters} ${s(a).digits}`.trim(),class:"orders",width:"104px"}]},Notices:{rows:n.notices,empty:"Nothing fails, nothing is left to check at run time, and every op is modelled.",columns:[{title:"Kind",value:({kind:a})=>be[a][0],
width:"140px"},{title:"What",value:({text:a})=>a}]}}}function rn(e){return e.map(t=>typeof t=="string"?t:t.type==="link"?"":t.text).join("")}function K(e,t={}){return e.map(n=>typeof n=="string"?n:Or(n,t))}function Or(e,{goTo:t,showPlan:n,beside:r}){switch(e.type){case"name":{let{text:s,box:o}=e;return t&&o!==null?Z(s,()=>t(o),r):me(s,r)}case"code":return d("code",{},e.text);case"strong":return d("b",{class:e.tone},e.text);case"link":return n?d("but\
ton",{onclick:()=>n(e.plan)},e.text):""}}function ae(e,t={}){switch(e.type){case"paragraph":return d("p",{class:e.role},K(e.text,t));case"facts":return at(e.facts,t);case"table":return Lr(e,t);case"code":return st(e.code);case"recommendation":return Er(e,t);case"timeline":return d("div");case"card":{let n=[d("b",{},K(e.figure,t))," ",K(e.title,t)];return d("div",{class:"card"},n,at(e.facts,t),e.code&&
st(e.code))}case"section":{let n=e.blocks.map(o=>ae(o,t)),[r,s]=e.isFolded?["details","summary"]:["section","h3"];return d(r,{},d(s,{},K(e.title,t)),n)}}}function Er({figure:e,tone:t,cause:n,step:r,code:s,button:o,more:l},i){let{act:a,editable:p}=i,c=o&&a&&p?d("button",{class:"apply",onclick:()=>a(o.request)},o.label):s&&st(s),f=[d("p",{class:"cause"},K(n,i)),d("p",{class:"step"},!s&&[d("b",{},"No\
thing to do here:")," "],K(r,i)),c,l.length>0&&d("details",{},d("summary",{},"Details"),at(l,i))],u=d("b",{class:`figure ${t}`},K(e,i));return d("article",{class:"recommendation"},u,d("div",{},f))}function st(e){let t=d("pre",{class:"to-copy"},e);return d("div",{class:"copyable"},t,Cr(t))}function Cr(e){async function t(){try{await navigator.clipboard.writeText(e.textContent??""),n.textContent="Co\
pied"}catch{getSelection()?.selectAllChildren(e),n.textContent=document.execCommand("copy")?"Copied":"Press Ctrl+C"}}let n=d("button",{class:"copy-code",onclick:t,onblur:()=>n.textContent="Copy"},"Copy");return n}function at(e,t){let n=e.map(([r,s])=>[d("dt",{"data-label":r},r),d("dd",{"data-label":r},K(s,t))]);return d("dl",{},n)}function Lr({columns:e,rows:t,leftOut:n},r){let s=e.map(a=>d("th",{},a)),l=t.map(a=>a.map(p=>d("td",{},K(p,r)))).map(a=>d("tr",{},a)),i=n>0&&d("p",{class:"muted"},`and ${n.toLocaleString("en")} more`);return d("div",{},d("table",{},d("thead",{},d("tr",{},s)),d("tbody",{},l)),i)}function q(e){return e<9995e-7?`${(e*1e6).toFixed(0)} \xB5s`:e<.9995?`${(e*1e3).toPrecision(3)} ms`:`${e.toFixed(e<9.995?2:1)} s`}var ce=e=>`${(100*e).toFixed(e<.095?1:0)}%`,Ae=e=>e.reduce((t,n)=>t+(n.seconds??0),0),Ge=e=>e.filter(t=>t.seconds).toSorted((t,n)=>n.seconds-t.seconds);var sn=4,it=(e,t)=>[d("b",{},q(e)),` (${ce(e/t)})`];function Ar({lead:e,remarks:t,nodes:n,total:r},s){let o=({name:i,box:a,kernel:p,seconds:c})=>d("li",{},it(c,r),` ${p} `,a===null?i:Z(i,()=>s(a))),l=Ge(n).slice(0,sn);return[V("Time, measured",d("p",{},K(e)),t.map(i=>d("p",{class:"remark"},K(i,{goTo:s})))),l.length>0&&V("Slowest nodes",ee(l,sn,o))]}function an({state:e,goTo:t}){let{measured:n,fastest:r}=e.
time??{};return[r&&V("Fastest, measured",d("p",{class:"verdict"},K(r.verdict,{goTo:t}))),n&&Ar(n,t)]}function Nr(e,t,{scene:n,goTo:r,beside:s}){if(!e)return"No kernel ran for this node.";if(e.seconds===null)return["Fused into the kernel of ",e.host===null?"another node":Z(n.boxes[e.host].name,()=>r(e.host),s),"."];let o=`${e.reorders} ${e.reorders===1?"reorder":"reorders"}`,l=e.reorders>0&&` oneDN\
N made ${o} inside it, in ${q(e.reorderSeconds)}.`;return[it(e.seconds,t),` in ${e.kernel}.`,l]}function _r({seconds:e,size:t,change:n,isPredicted:r,card:s},o,l){if(e===null)return d("p",{},`The plan's copy of ${t} was not made.`);let i=r?`the copy of ${t}, ${n}.`:`a copy of ${t} that the plan does not have.`;return[d("p",{},it(e,o),` for ${i}`),s&&ae(s,l)]}function ln(e,t){let{nodes:n,copies:r,total:s}=t.
state.time?.measured??{};if(!s)return null;let[o,l]=[n.find(a=>a.box===e),r.filter(a=>a.box===e)],i=t.scene.boxes[e].kind==="node";return(i||l.length>0)&&d("section",{class:"node-time"},d("h3",{},"Time, measured"),i&&d("p",{},Nr(o,s,t)),l.map(a=>_r(a,s,t)))}function cn({state:e,ask:t,act:n}){async function r(){let{blocks:o}=await t({action:"delegates"});o&&(B(s,o.map(l=>ae(l))),o[0].rows.forEach(([[l]],i)=>{let a=s.querySelector("tbody").rows[i].cells[0];B(a,Z(l,()=>n({action:"target",name:l})))}))}let s=d("div",{class:"delegates"},d("button",{onclick:r},"Compare delegates"));return e.hasDelegates&&V("Across the delegates of ExecuTorch",s)}var zr=30;function Rr(e,{links:t,editable:n,act:r,goTo:s}){let o=e.box??t.writers[e.tensor],l=()=>r({action:"pin",key:e.key,layout:null});return d("li",{class:"pin"},o===void 0?me(e.text):Z(e.text,()=>s(o)),n&&d("button",{class:"close","data-once":!0,"aria-label":`Unpin ${e.text}`,onclick:l},"\xD7"))}function dn(e){let{state:t,editable:n}=e;if(!n&&!t.pins.length)return null;let r=ee(t.pins,zr,o=>Rr(
o,e)),s=d("p",{class:"muted"},"None yet. Click a node and choose a layout.");return V("Pins",t.pins.length?r:s)}var Br=4,pn=8;function Ir(e,{state:t,goTo:n}){let r=t.notices.filter(o=>o.kind===e),s=({box:o,text:l})=>{let i=o!==null&&d("button",{class:"link",onclick:()=>n(o)},"show");return d("li",{class:`notice ${e}`},l," ",i)};return r.length>0&&V(Vt(be[e][1]),ee(r,Br,s))}function un(e){let{scene:t,state:n,editable:r}=e,s=o=>d("li",{},K(o,e));return[dn(e),We(e),an(e),n.changes.length>0&&V("This strategy se\
ts",ee(n.changes,pn,s)),n.removals.length>0&&V("This strategy removes",ee(n.removals,pn,s)),Object.keys(be).map(o=>o!=="error"&&Ir(o,e)),cn(e),V("Model",d("p",{},`${t.about}.`),n.remarks.map(o=>ae(o,e))),n.targetAbout&&V(`Target ${n.target}`,d("p",{},n.targetAbout)),V("Try",d("p",{},`Click a ${t.code?"line or a ":""}node to read why it has its layout${r?", and to change it":""}.`),d("p",{class:"mu\
ted"},"Drag to pan. Hold Ctrl and scroll, or pinch, to zoom. Press ? for the keys."))]}var te=e=>e.reduce((t,n)=>t*n,1),Q=e=>!!(e.tiles||e.blocks);function ie({shape:e,order:t,strides:n,tiles:r=[],blocks:s=[]}){let o=t.map(a=>({axis:a,step:1,extent:e[a],stride:n?.[a]}));if(n)return o;function l(a,p){let{axis:c,step:f,extent:u}=o[a];return o[a]={axis:c,step:f*p,extent:Math.ceil(u/p)},{axis:c,step:f,extent:p}}for(let a of r){for(;o.length<a.length;)o.unshift({axis:null,step:1,extent:1});
let p=o.length-a.length;o.push(...a.map((c,f)=>l(p+f,c)))}for(let[a,p]of s.toReversed())o.splice(t.length,0,l(t.indexOf(a),p));let i=1;for(let a of o.toReversed())[a.stride,i]=[i,i*Math.max(a.extent,1)];return o}var lt=({axis:e,step:t,extent:n},r)=>e===null?0:Math.floor(r[e]/t)%n;function Te(e,t,n){return t.reduce((r,s)=>r+lt(s,n)*s.stride,e.offset??0)}function de(e){if(!e.strides)return te(ie(e).
map(({extent:n})=>n));let t=e.shape.reduce((n,r,s)=>n+Math.max(e.strides[s]*(r-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*Ne(e){for(let t=0;t<te(e);t++)yield e.map((n,r)=>Math.floor(t/te(e.slice(r+1)))%n)}function Pr(e,t){let n=t>3?4:2,r=e.tiles?.map(i=>i.map((a,p)=>Math.min(a,p===i.length-1?4:n))),s=e.blocks?.map(([i,a])=>[i,Math.min(a,4)]),o=(i,a)=>Math.max(...ie(i).filter(p=>p.
axis===a).map(({step:p})=>p)),l=e.shape.map((i,a)=>{let[p,c]=[o(e,a),o({...e,tiles:r,blocks:s},a)];if(p===1)return Math.min(i,t);let f=Math.max(Math.ceil(i%p*c/p),Math.min(i%p,2)),u=i%p&&Math.min(f,c-1);return Math.min(Math.floor(i/p),u||t<3?1:2)*c+u});return{...e,shape:l,tiles:r,blocks:s}}function Dr(e,t){let n=t.map(()=>0),[r,s,o]=[0,1,1],l=e.order.filter(a=>e.strides[a]!==0&&e.shape[a]>1).toReversed(),
i=(e.offset??0)+e.shape.reduce((a,p,c)=>a+Math.min(e.strides[c]*(p-1),0),0);for(let a of[...l,null]){let p=a===null?Math.max(de(e),o):Math.abs(e.strides[a]),c=i%p,f=[c>0,p-c>o].map(u=>u?Math.ceil(s/2):0);if([r,s,i]=[r+f[0],s+f[0]+f[1],i-c],a===null)break;n[a]=s*Math.sign(e.strides[a]),r-=Math.min(n[a]*(t[a]-1),0),[s,o]=[s*t[a],p*e.shape[a]]}return{...e,shape:t,strides:n,offset:r,extent:s}}function Ve(e){
let t=n=>te(n.shape)<=144&&de(n)<=288;if(te(e.shape)<=144&&de(e)<=1e4)return e;for(let n of[4,3,2]){let r=e.shape.map(o=>Math.min(o,n)),s=Q(e)?Pr(e,n):e.strides?Dr(e,r):{...e,shape:r};if(t(s))return s}return null}var ct=64,dt=32,_e=e=>Math.floor(8*ct/(e.bits??dt));function pt(e,t,n){let r=ie(e),s=i=>t==="rows"?i:i.toReversed(),o=new Set,l=0;return[...Ne(s(e.shape))].map(s).map(i=>{let a=Te(e,r,i),p=Math.floor(a/_e(e)),c=!o.delete(p);o.add(p);let[f]=o.size>n?o:[];return f!==void 0&&o.delete(f),l+=Number(c),{index:i,address:a,line:p,isMiss:c,evicted:f,held:[...o],loads:l}})}var Fr=/^[+-]?\d+$/,fn=4096,mn=(e,t,n)=>e?.with(t,e[n]).with(n,e[t]);function ut(e){let t=ie(e);return e.shape.map((n,r)=>t.find(s=>s.axis===r).stride)}var hn=(e,t)=>({...e,order:mn(e.order,t-1,t)});function gn(e,t){let[n,r,s]=[e.shape,e.names,e.strides].map(l=>mn(l,t-1,t)),o=e.order.map(l=>l===t?t-1:l===t-1?t:l);return{...e,shape:n,names:r,strides:s,order:o}}var xn=({shape:e,order:t,names:n,bits:r})=>({
shape:e,order:t,names:n,bits:r}),Oe=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function ft(e){return e.strides?{refusal:"A view has no memory of its own to tile. Press Copy it first."}:e.blocks?{refusal:"It is stored in blocks already."}:{example:e.shape.length>1?"2,4":"4"}}function mt(e){if(Q(e))return{refusal:"A slice is made with strides, and tiles or blocks have none."};if(e.shape.includes(0))
return{refusal:"It has no elements to slice."};let t=[...e.shape.keys()].filter(r=>e.shape[r]>1);return{example:e.shape.map((r,s)=>s===t.at(-1)?"::2":s===t[0]?"1:":":").join(", ")||"..."}}function bn(e,t){if(!t.trim())return{...e,tiles:void 0};let{refusal:n}=ft(e);if(n)throw new RangeError(n);let s=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(/\)\s*\(/).map(o=>o.split(/[,x×]/).map(Number));if(!s.flat().
every(o=>Number.isInteger(o)&&o>0&&o<=fn))throw new RangeError(`A tile is a list of sizes from 1 to ${fn}, such as 2,4.`);return{...e,tiles:s}}function jr(e,t,n){let r=e.split(":").map(u=>u.trim());if(!e||r.length>3||r.some(u=>u&&!Fr.test(u)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write a number, or start:stop:step, as in NumPy.`);let[s,o,l=1]=r.map(u=>u?Number(u):void 0);if(r.
length===1){if(s<-t||s>=t)throw new RangeError(`Axis ${n} has size ${t}, so it has no ${s}.`);return{start:s<0?s+t:s}}if(l===0)throw new RangeError("A slice's step cannot be 0.");let[i,a]=l>0?[0,t]:[-1,t-1],p=u=>Math.min(Math.max(u<0?u+t:u,i),a),c=s===void 0?l>0?i:a:p(s),f=o===void 0?l>0?a:i:p(o);return{start:c,step:l,count:Math.max(Math.ceil((f-c)/l),0)}}function wn(e,t){let n=t.replace(/^\s*\w*\[|\]\s*$/g,
"").replace(/,\s*$/,"");if(!n.trim())return e;if(Q(e))throw new RangeError(mt(e).refusal);let r=n.split(",").map(c=>c.trim()),s=r.includes("...")?r.indexOf("..."):r.length,o=e.shape.length-r.length+(s<r.length?1:0);if(o<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let l=r.toSpliced(s,1,...Array(o).fill(":")),[i,a]=[l.map((c,f)=>jr(c,e.shape[f],f)),ut(e)],
p=[...i.keys()].filter(c=>i[c].count!==void 0);return{bits:e.bits,names:e.names&&p.map(c=>e.names[c]),shape:p.map(c=>i[c].count),strides:p.map(c=>a[c]*i[c].step),order:e.order.filter(c=>p.includes(c)).map(c=>p.indexOf(c)),offset:i.reduce((c,{start:f},u)=>c+f*a[u],e.offset??0),extent:de(e)}}var pe=(e,t)=>e.names?.[t]||`axis ${t}`,Ke=e=>`(${e.join(", ")})`,he=e=>e.toLocaleString("en");function vn(e){let{order:t,tiles:n,blocks:r}=e,s=p=>e.names?.every(Boolean)?e.names[p]:String.fromCharCode(97+p),o=p=>r.some(([c])=>c===p),l=r&&[...t.map(p=>o(p)?s(p).toUpperCase():s(p).toLowerCase()),...r.map(([p,c])=>`${c}${s(p).toLowerCase()}`)],i=Q(e)?null:ut(e),a=t.length>0&&e.names?.every(Boolean);
return[["shape",Ke(e.shape)],["dim order",Ke(t)],["strides",i?`${Ke(i)} in elements`:"none can describe it"],i&&e.bits%8===0&&["in bytes",Ke(i.map(p=>p*e.bits/8))],e.offset>0&&["offset",e.offset],(a||l)&&["letters",(l??t.map(s)).join("")],!e.strides&&!r&&["XLA",`{${t.toReversed()}${n?`:T${Oe(e)}`:""}}`]].filter(Boolean)}function yn(e){let[t,n]=[te(e.shape),de(e)],r=e.order.filter(l=>e.shape[l]===1),
s=te(r.map((l,i)=>e.shape.length-i)),o=e.strides?.some((l,i)=>l===0&&e.shape[i]>1);return[Q(e)&&n>t&&`Padding fills ${he(n-t)} of its ${he(n)} cells.`,e.strides&&!o&&t>0&&n>t&&`It is a view of ${he(t)} of ${he(n)} cells. The hollow ones are not its own.`,o&&"A stride of 0 puts several elements in one cell.",!Q(e)&&t>0&&s>1&&`${r.map(l=>pe(e,l)).join(" and ")} ${r.length>1?"have":"has"} size 1, so ${s}\
 dim orders describe these same bytes.`].filter(Boolean)}function kn(e,t){let n=Q(e)?ie(e):ie(e).toSorted((l,i)=>l.axis-i.axis),r=n.filter(({extent:l})=>l>1||!Q(e)).map(l=>`${lt(l,t)}\xD7${l.stride}`),s=Te(e,n,t),o=e.bits?`, byte ${Math.floor(s*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...r].join(" + ")||0} = ${s}${o}`}var Hr=3;function Wr(e,t){let n=Math.ceil(e/t);return[...n>Hr?[t,null]:Array(n-1).fill(t),e-(n-1)*t]}function Ur(e,t,n,r){let[s,o]=[0,1].map(u=>Math.ceil(n[u]/r[u])),i=e.shape.length<2||String(e.order)==="0,1"&&!e.names?"":` (${t.map(u=>pe(e,u)).join(" by ")})`,a=`${e.shape.length>2?"Each":"The"} ${n.join("\xD7")} matrix${i}`,p=`${he(s*o)} ${s*o===1?"tile":"tiles"} of ${r.join("\xD7")}`,c=s*o>1?`:\
 ${he(s)} down and ${he(o)} across`:"",f=n.some((u,h)=>u%r[h]>0);return`${a} takes ${p}${c}.${f?" What is hatched is padding.":""}`}function Sn(e){let[t]=e.tiles;if(t.length>2)return null;let n=[-2,-1].map(p=>e.order.at(p)),[r,s]=[n.map(p=>e.shape[p]??1),[t.at(-2)??1,t.at(-1)]],[o,l]=[0,1].map(p=>Wr(r[p],s[p]));function i(p,c){if(p===null||c===null)return d("span",{class:"more"},p===null?"\u22EE":
"\u22EF");let f=d("span",{class:"fill"});return[f.style.height,f.style.width]=[`${100*p/s[0]}%`,`${100*c/s[1]}%`],d("span",{class:"tile"},f,d("b",{},`${p}\xD7${c}`))}let a=d("div",{class:"tiles"},o.map(p=>l.map(c=>i(p,c))));return a.style.setProperty("--columns",l.length),[d("h4",{},Ur(e,n,r,s)),a]}var Gr=8,Vr="Point at an element or a cell.",Kr=24;function qr({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(r=>e[r]>1)??0}function Yr(e,t,n,r){let s=d("span",{class:`cell order-${(e[n]??0)%Gr}`},r),o=e.reduce((l,i,a)=>a===n?l:l*t.shape[a]+i,0);return s.style.setProperty("--tint",`${14+46*o*(t.shape[n]??1)/te(t.shape)}%`),s}function Xr(e,t){let[n,r]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...Ne(e.shape.slice(0,-2))].map((s,o)=>{let l=d("div",{class:"grid"},t.slice(o*n*r,(o+1)*n*r));l.style.setProperty("--columns",r);let i=s.map((a,p)=>e.shape[p]>1&&`${pe(e,p)}=${a}`);return d("figure",{},d("figcaption",{},i.filter(Boolean).join(" ")),l)})}function Jr(e,t){let n=Q(e)?"pad":"gap",r=o=>o>Kr?d("span",{class:`cell ${n} run`},d("b",{},`${o.toLocaleString(
"en")} cells`)):Array.from({length:o},()=>d("span",{class:`cell ${n}`})),s=[...t.keys(),de(e)].sort((o,l)=>o-l);return s.map((o,l)=>[r(o-(s[l-1]??-1)-1),t.get(o)?.[0]])}function Zr(e,t,n){let[r,s]=[Q(e)?"pad":"gap",de(e)],o=new Set([...t.keys()].sort((i,a)=>i-a).map(i=>Math.floor(i/n))),l=i=>{let p=Array.from({length:Math.min(n,s-i*n)},(c,f)=>i*n+f).map(c=>t.get(c)?.[0]??d("span",{class:`cell ${r}`}));
return d("figure",{class:"cache-line"},d("figcaption",{},`line ${i}`),d("div",{},p))};return new Map([...o].map(i=>[i,l(i)]))}function Qr(e,t,n,r){let s=e.at(-1);for(let o of[...n.values()].flat())o.classList.remove("hit","miss","now");for(let o of e)for(let l of[t.get(String(o.index)),n.get(o.address)[0]])l.classList.add(o.isMiss?"miss":"hit"),l.classList.toggle("now",o===s);for(let[o,l]of r)l.classList.
toggle("held",!!s?.held.includes(o))}function es(e,t,n){let[r,s]=[ie(t),qr(t)],o=d("code",{class:"arithmetic"},Vr),l=t!==e&&Q(e),i=t===e||l,a=new Map,p=[],c=new Map;for(let x of Ne(t.shape)){let v=Te(t,r,x),[m,g]=[0,1].map(()=>Yr(x,t,s,i?v:""));a.set(v,[...a.get(v)??[g],m]);for(let w of[m,g])w.addEventListener("pointerenter",()=>{for(let $ of p)$.classList.remove("lit");p=a.get(v);for(let $ of p)$.
classList.add("lit");o.textContent=(l?"In the miniature, ":"")+kn(l?t:e,x)});c.set(String(x),m)}let f=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,l&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,i&&`, each with its offset${l?" there":""}`,n?"; red was a miss, and green a hit":t.shape.length>1&&`; a colour for each ${pe(t,s)}`],u=n&&Zr(t,a,n);return{content:[d("h4",{},f),d(
"div",{class:u?"planes walked":"planes"},Xr(t,[...c.values()])),d("h4",{},u?"Memory, in cache lines; the blue ones are in the cache":"Memory, in reading order"),d("div",{class:u?"cache-lines walked":"strip"},u?[...u.values()]:Jr(t,a)),o],mark:x=>Qr(x,c,a,u)}}function $n(e,t){if(te(e.shape)===0)return{content:d("p",{},"It has no elements.")};let n=Ve(e),{content:r,mark:s}=n?es(e,n,t):{content:d("p",
{},"It has too many axes to draw its elements.")};return{content:[e.tiles&&Sn(e),r],mark:s}}var ts=160,ns=999,Mn=["rows","columns"],ht=(e,t)=>`${e} ${t}${e===1?"":"s"}`;function os(e){if(!e)return"The cache is empty. Press Step or Play.";let t=`[${e.index.join(", ")}] lies in line ${e.line}`;return e.isMiss?`Miss: ${t}, which is loaded${e.evicted===void 0?"":` in place of line ${e.evicted}`}.`:`Hit: ${t}, which is in the cache.`}function gt(e,t){let n=[],r,s,o=(b,S)=>d("button",{onclick:S},
b),l=Mn.map(b=>o(`By ${b}`,()=>L({way:b}))),i=o("Step",()=>w(e.done+1)),a=o("Play",()=>s===void 0?$():w(e.done)),p=o("Finish",()=>w(n.length)),f=d("input",{type:"range",min:0,"aria-label":"Elements read",oninput:()=>w(f.valueAsNumber)}),u=d("input",{type:"number",min:1,max:ns,required:!0,oninput:D}),[h,x,v]=[d("p",{class:"count"}),d("p"),d("p",{class:"muted"})],m=d("div",{class:"walk"},d("div",{class:"\
buttons"},l,d("label",{},"Lines in the cache",u)),d("div",{class:"buttons"},i,a,p,f),d("div",{"aria-live":"polite"},h,x),v);function g(){let b=n[e.done-1];for(let[O,z]of Mn.entries())l[O].setAttribute("aria-pressed",String(z===e.way));[f.max,f.value]=[n.length,e.done],a.textContent=s===void 0?"Play":"Pause";let S=d("b",{},`${ht(b?.loads??0,"line")} loaded`);B(h,S,` for ${e.done} of ${ht(n.length,"\
element")}`),x.textContent=os(b),r.mark(n.slice(0,e.done))}function w(b){clearInterval(s),[s,e.done]=[void 0,Math.min(b,n.length)],g(),t()}function $(){e.done===n.length&&(e.done=0),s=setInterval(()=>{e.done++,e.done<n.length&&m.isConnected?g():w(e.done)},ts),g()}function L(b){Object.assign(e,b),n=pt(r.spec,e.way,e.capacity),w(b.way?0:e.done)}function D(){u.validity.valid&&L({capacity:u.valueAsNumber})}
function y(b,S){r={spec:b,mark:S},n=pt(b,e.way,e.capacity),e.done=Math.min(e.done,n.length);let O=b.bits?"":`, if each has ${dt/8} bytes`;v.textContent=`Modelled, not measured. A line has ${ct} bytes: ${ht(_e(b),"element")}${O}. A full cache drops the line that was used longest ago. A real one holds thousands of lines.`,g()}return u.value=e.capacity,{element:m,follow:y}}var rs="Axes in memory, outermost first. \u21C4 stores two the other way round.",ss="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.",as="Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.",is=4;function ls(e,t){let n=e.strides?[...e.shape.keys()]:e.order,r=s=>{let o=`Swap ${pe(e,n[s-1])} and ${pe(e,n[s])}`;return d(
"button",{class:"swap",title:o,"aria-label":o,onclick:()=>t(e.strides?gn(e,s):hn(e,s),s)},"\u21C4")};return n.map((s,o)=>[o>0&&r(o),d("span",{class:"axis"},d("b",{},pe(e,s)),` ${e.shape[s]}`)])}function Tn(e,{example:t,refusal:n}){e.placeholder=t??"not here",e.title=n??"",e.disabled=t===void 0&&!e.value}function xt(e,t,n){let r=n?.state??{},[s,o,l]=[d("div",{class:"picture"}),d("h4"),d("div",{class:"\
axes"})],[i,a,p]=[d("div"),d("div",{class:"buttons"}),d("div")],c=d("p",{class:"worse",role:"status"}),[f,u]=[0,1].map(()=>d("input",{spellcheck:"false",oninput:w})),h=d("div",{class:"fields"},d("label",{},"Slice",f),d("label",{},"Tile",u)),x=d("button",{onclick:$},"Cache lines"),[v,m]=[r.whole??e,r.shown??e],g=r.walk&&gt(r.walk,n.onChange);function w(){b(),Object.assign(r,{whole:v===e?null:v,shown:m,
slice:f.value,tile:u.value}),n?.onChange()}function $(){r.walk=r.walk?null:{way:"rows",capacity:is,done:0},g=r.walk&&gt(r.walk,n.onChange),w(),x.focus({preventScroll:!0})}function L(O,z){v=O,w(),l.querySelectorAll(".swap")[z-1].focus({preventScroll:!0})}function D(O,z){return d("button",{onclick:()=>{[v,f.value,u.value]=[z,"",Oe(z)],w(),(f.disabled?u:f).focus({preventScroll:!0})}},O)}function y(){
let O=te(m.shape)>0&&Ve(m)===m,{content:z,mark:E}=$n(m,g&&O?_e(m):void 0);B(s,z),x.setAttribute("aria-pressed",String(!!g)),B(p,g&&(O?g.element:d("p",{class:"muted"},as))),g&&O&&g.follow(m,E)}function b(){let O=v;try{O=bn(v,u.value),m=wn(O,f.value),c.textContent=""}catch(_){if(!(_ instanceof RangeError))throw _;c.textContent=_.message}Tn(f,mt(O)),Tn(u,ft(m));let z=!f.value&&u.value===Oe(e),E=!v.strides&&
String(v.order)!==String(e.order),j=t&&z&&E&&v.shape===e.shape;o.textContent=v.strides?ss:rs,o.hidden=v.shape.length<2,y(),B(l,ls(v,L)),B(a,n&&x,j&&d("button",{onclick:()=>t(v.order)},"Pin this order"),m.strides&&D("Copy it",xn(m)),(v!==e||!z)&&D("Start again",e)),B(i,d("dl",{},vn(m).map(([_,M])=>[d("dt",{},_),d("dd",{},M)])),yn(m).map(_=>d("p",{class:"muted"},_)))}[f.value,u.value]=[r.slice??"",r.
tile??Oe(e)],b();let S=d("div",{class:"words"},p,o,l,h,c,a,i);return d("div",{class:"memory"},s,S)}var cs=5e-4;function ds({seconds:e,share:t}){if(e===void 0)return null;if(e===null)return d("span",{class:"muted"},"no prediction");if(Math.abs(t)<cs)return"no change, predicted";let[n,r]=e>0?["+","worse"]:["\u2212","better"],s=`${n}${q(Math.abs(e))} (${n}${ce(Math.abs(t))})`;return[d("span",{class:r},s)," predicted"]}async function ps(e,t,n){for(let{order:r,predicted:s}of t){if(await new Promise(
o=>setTimeout(o)),!s.isConnected)return;B(s,ds(await n({action:"predict",key:e,layout:r})))}}function us(e,{label:t,order:n},r,s){let[o,l]=[d("span",{class:"predicted"},s&&"\u2026"),d("div",{class:"benchmarked"})];async function i(){p.disabled=!0;let{text:c,isFaster:f,isSlower:u,error:h}=await r({action:"benchmark",key:e,layout:n});p.disabled=!1,(h||c)&&B(l,d("span",{class:h||u?"worse":f?"better":
""},h??`Measured: ${c}`))}let a=`Benchmark ${t} against the same strategy without it. Nothing is pinned`,p=d("button",{title:a,"aria-label":`Measure ${t}`,onclick:i},"Measure");return{order:n,predicted:o,element:d("li",{},d("code",{},t),o,p,l)}}function On({key:e,offers:t},{state:n,ask:r,request:s}){let{canBenchmark:o,isTimed:l,predicts:i}=n.time??{};if(!o||!l)return null;let a=t.filter(p=>!p.present).
map(p=>us(e,p,r,i));return i&&ps(e,a,s),d("ul",{class:"offer-times","aria-label":"The change in time"},a.map(p=>p.element))}async function fs(e,t,n){for(let[{order:r,present:s},o]of t){if(await new Promise(c=>setTimeout(c)),!o.isConnected)return;let{change:l,fails:i,error:a}=await n(e,r);if(s&&!a&&!l)continue;let p=a||i||l>0?"worse":l<0?"better":"";if(a&&(o.title=a),a||l!==void 0){let c=a?"refused":i?"fails":xe(l);o.lastChild.replaceWith(d("small",{class:p},s?`now, ${c}`:c))}}}function En(e,{act:t,price:n}){let r=a=>t(
{action:"pin",key:e.key,layout:a}),s=d("input",{placeholder:"other: 0,2,3,1","aria-label":"Another layout: letters, a dim order, channels_last, or XLA's braces",spellcheck:"false",async onkeydown(a){a.key!=="Enter"||!s.value.trim()||(s.defaultValue=s.value,await r(s.value)||(s.defaultValue=""))}}),o=e.offers.map(a=>{let p={"aria-pressed":String(a.present),title:`Pin to ${a.label}`,"aria-label":a.label,
"data-once":!0},c=d("small",{},a.present?"now":"\u2026");return[a,d("button",{...p,onclick:()=>r(a.order)},a.label,c)]}),[l,i]=[!1,!0].map(a=>o.filter(([p])=>p.present===a));return fs(e.key,e.pinned?l:[...l,...i],n),d("div",{class:"picker",role:"group","aria-label":"Layout"},o.map(([,a])=>a),s,e.pinned&&d("button",{class:"unpin","data-once":!0,onclick:()=>r(null)},"Unpin"))}var ms=8,hs={copies:[],results:[],operands:[]},gs=["axes","dim order","strides"];function xs(e,t){let[n,r]=[d("dt",{},"fix"),d("dd",{"data-label":"fix"},"\u2026")];return setTimeout(async()=>{let{label:s,text:o,action:l}=r.isConnected?await t.request({action:"fix",copy:e}):{};if(!o)return;let i=l&&d("button",{class:"apply",onclick:()=>t.act(l)},"Apply");n.textContent=r.dataset.label=s,B(r,K(o,t),"\
 ",i)}),[n,r]}function bs({copy:e,card:t},n){let r=ae(t,n);return r.prepend(ue(n.state.copies[e].kind)),n.editable&&r.querySelector("dl").append(...xs(e,n)),r}var Cn=(e,t)=>d("div",{},En(e,t),On(e,t));function ws({tensor:e,picker:t,reasons:n,facts:r,memory:s},o,l){let{scene:i,paint:a,changes:p,act:c,beside:f}=l,u=a.orderOf(e),h=d("span",{class:`chip ${a.classOf(e)}`},u.letters||u.digits),x=t&&(m=>c(
{action:"pin",key:t.key,layout:m})),v=r.filter(([m])=>!s||!o||!gs.includes(m));return d("section",{class:"result"},d("h3",{},"Layout of ",me(i.tensors[e].name,f),u.digits&&h),t&&Cn(t,l),n.map(m=>d("p",{class:"reason"},K(m,l))),et([...v,...p?.tensors.has(e)?[["changed",p.tensors.get(e)]]:[]]),s&&(o?xt(s,x):Ln("In memory",()=>xt(s,x))))}function Ln(e,t,n=!1){let s=d("details",{open:n,ontoggle:()=>s.
open&&s.children.length===1&&s.append(t())},d("summary",{},e));return s}function vs(e,t,n){let{scene:r,links:s,goTo:o,beside:l}=n,i=t.operands.find(({slot:u})=>u===e.slot),a=r.tensors[e.tensor],p=a?Z(a.name,()=>o(s.writers[e.tensor]),l):me(e.name,l),c=d("span",{class:"muted"},a?.type??e.type,i&&`, read as ${i.order}`),f=i?.picker&&Ln("Pin this use",()=>Cn(i.picker,n),i.picker.pinned);return d("li",
{value:e.slot},p," ",c,f)}function ys(e,{navigation:t}){let n=o=>{let l=()=>{t.trace(o);for(let[i,a]of r)a.setAttribute("aria-pressed",t.traced()===i)};return[o,d("button",{"aria-pressed":String(t.traced()===o),onclick:l},`Trace ${o}`)]},r=["producers","consumers"].map(n),s=t.around(e).map((o,l)=>[l>0&&" \u203A ",d("button",{class:"link",title:`Fold ${o.title}`,onclick:()=>t.fold(o)},o.label)]);return[
s.length>0&&d("p",{class:"crumbs"},d("span",{class:"muted"},"Fold "),s),d("div",{class:"buttons"},r.map(([,o])=>o))]}function An(e,{operands:t,facts:n},r,s){let{scene:o,state:l,links:i,navigation:a,goTo:p}=s,[c,f]=[o.boxes[e],r??hs],u={...s,beside:c.name},h=l.notices.filter(m=>m.box===e),x=[...new Set(i.consumers(e))],v=m=>d("li",{},Z(o.boxes[m].name,()=>p(m),c.name),` ${o.boxes[m].title}`);return[
d("div",{class:"panel-head"},d("div",{},d("h2",{},c.title),me(c.name)),d("button",{class:"close","aria-label":"Close",onclick:()=>a.select(null)},"\xD7")),h.map(({kind:m,text:g})=>d("p",{class:`notice ${m}`},g)),!r&&d("p",{class:"muted"},"To stay small, this report has reasons only for the nodes that copy."),ln(e,u),f.copies.map(m=>bs(m,u)),f.results.map((m,g)=>ws(m,g===0,u)),t.length>0&&V("Operan\
ds",d("ol",{start:0},t.map(m=>vs(m,f,u)))),x.length>0&&V("Read by",ee(x,ms,v)),ys(e,u),We(u),n.length>0&&V("From the file",et(n))]}function Nn(){let e=new Map(ORDER_SLOTS.first.map((o,l)=>[o,l])),[t,n]=[[],[]];function r(o){let i=[...Array(ORDER_SLOTS.count).keys()].find(c=>![...e.values()].includes(c));if(i!==void 0)return i;let a=[...e.keys()].find(c=>!o.has(c)),p=e.get(a);return e.delete(a),p}function s(o){return o?o===ORDER_SLOTS.plain?"order-plain":e.has(o)?`order-${e.get(o)}`:"order-other":"order-none"}return{classOf:s,
entries:()=>t,inUse:()=>n,update(o){let[l,i]=[new Uint32Array(o.orders.length),new Map];for(let a=0;a<o.tensorOrders.length;a++)l[o.tensorOrders[a]]++;o.orders.forEach(({key:a},p)=>{a&&l[p]&&i.set(a,(i.get(a)??0)+l[p])}),n=o.orders.filter((a,p)=>l[p]),t=[...i].map(([a,p])=>({key:a,count:p})).sort((a,p)=>p.count-a.count);for(let{key:a}of t){let p=a===ORDER_SLOTS.plain||e.has(a)?void 0:r(i);p!==void 0&&
e.set(a,p)}}}}var _n=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

.drawing { position: relative; flex: 1; min-height: 0; }
.canvas { position: absolute; inset: 0; background: var(--canvas); cursor: grab; touch-action: none; user-select: none; }
.canvas:focus-visible { outline: 1px solid var(--accent); }
.canvas svg { display: block; }
.canvas [data-box] { cursor: pointer; }
.canvas text { fill: var(--ink); text-anchor: middle; }

.frame { fill: var(--frame); stroke: var(--rule); vector-effect: non-scaling-stroke; }
.canvas .frame-title { fill: var(--muted); font: 10.5px var(--mono); text-anchor: start; stroke: var(--frame); stroke-width: 5; stroke-linejoin: round; paint-order: stroke; }
.frame.backward, .legend .backward { fill: var(--backward-soft); stroke: var(--backward); stroke-opacity: 0.45; }
.outlines-only .frame { fill: var(--rule); stroke: none; }
.outlines-only .frame.backward { fill: color-mix(in srgb, var(--backward) 35%, var(--canvas)); }
.outlines-only .frame.copying { fill: var(--copy); }
.outlines-only .edge { display: none; }

.edge .line { fill: none; stroke: var(--order); stroke-width: var(--width, 2); stroke-dasharray: var(--dash, none); }
.edge .head { fill: var(--order); }
.edge.wraps { opacity: 0.45; }

.box rect { fill: var(--raised); stroke: var(--edge); }
.box .title { font-size: 12.5px; font-weight: 600; }
.canvas .box .name { fill: var(--muted); font: 10px var(--mono); }
.box.input rect, .box.output rect { fill: var(--frame); stroke: var(--ink); stroke-width: 1.3; }
.box.moves rect { fill: var(--copy-soft); stroke: var(--copy); }
.box:is(.unmodelled, .unsure) rect { fill: var(--warn-soft); stroke: var(--warn); stroke-dasharray: 4 2; }
.box.error rect { fill: var(--copy-soft); stroke: var(--copy); stroke-width: 2.5; stroke-dasharray: 6 3; }
.box.check rect { stroke: var(--order-4); stroke-width: 1.6; stroke-dasharray: 2 2; }
.bundle { cursor: zoom-in; }
.fold { cursor: zoom-out; }
.fold circle { fill: var(--raised); stroke: var(--edge); }
.fold:hover circle { stroke: var(--accent); }
.fold path { stroke: var(--muted); stroke-width: 1.5; }
.box.pruned { opacity: 0.35; }
.box:hover rect { stroke: var(--accent); }
.box.has rect { fill: var(--accent-soft); stroke: var(--accent); stroke-width: 2; }
.box.needs rect { fill: var(--needs-soft); stroke: var(--needs); stroke-width: 2; stroke-dasharray: 7 2; }
.box:is(.found, .traced) rect { stroke: var(--accent); stroke-width: 2; }
.dimmed .box:not(.selected, .has, .needs, .traced, .found) { opacity: 0.3; }
.dimmed :is(.pill, .edge, .copies) { opacity: 0.55; }
.box.selected rect { stroke: var(--accent); stroke-width: 3; }

.pill rect { fill: color-mix(in srgb, var(--order) 13%, var(--frame)); stroke: color-mix(in srgb, var(--order) 45%, var(--frame)); }
.pill text { font: 10.5px var(--mono); }
.pill .letters { fill: var(--order); font-weight: 700; }
.pill .digits { fill: var(--muted); }
.pill:is(.stub, .onward) rect { fill: var(--frame); stroke: var(--order); stroke-dasharray: 2 2; }
.pill.pinned rect { fill: var(--order); stroke: var(--ink); stroke-width: 2; }
.canvas .pill.pinned :is(text, tspan) { fill: var(--paper); }
.pill.changed:not(.pinned) rect { stroke: var(--order); stroke-width: 2.5; }
.pill.flash rect { animation: flash 1.1s var(--delay) ease-out; }
@keyframes flash { from { stroke: var(--order); stroke-width: 12; stroke-opacity: 0.5; } }

.mark { stroke-linejoin: round; }
.mark.explicit, .mark.in-kernel { fill: var(--copy); stroke: var(--frame); stroke-width: 1; }
.mark.inserted { fill: var(--frame); stroke: var(--copy); stroke-width: 2.5; }
.pill .growth { fill: var(--warn); font-weight: 700; }
.badge { fill: var(--copy); }
.canvas .badge-text { fill: var(--on-copy); font-size: 10px; font-weight: 650; }

.far text, .far .badge, .far .fold { display: none; }
.far .pill rect { fill: var(--order); stroke: none; }
.far .edge .line { stroke-width: 1; stroke-dasharray: none; vector-effect: non-scaling-stroke; }
.far .box rect { stroke-width: 0.5; vector-effect: non-scaling-stroke; }
.far .box:is(.selected, .error, .unmodelled, .found) rect { stroke-width: 3; }
.far .mark { stroke: var(--copy); transform: scale(2.4); transform-box: fill-box; transform-origin: center; }

.zoom { position: absolute; bottom: 10px; left: 10px; display: flex; gap: 4px; }
.zoom button { min-width: 28px; padding: 2px 8px; box-shadow: 0 1px 3px var(--shadow); }
.minimap { position: absolute; right: 10px; bottom: 10px; border-radius: 4px; outline: 1px solid var(--edge); background: var(--paper); box-shadow: 0 1px 6px var(--shadow); cursor: crosshair; touch-action: none; }
.minimap.hidden { display: none; }
.minimap .land { fill: var(--rule); }
.minimap .dots { stroke: var(--copy); stroke-width: 3; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.minimap .lens { fill: var(--accent); fill-opacity: 0.15; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 5px 12px; border-block: 1px solid var(--rule); font-size: 11.5px; }
.legend > span { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
.legend .spacer { flex: 1; }

@media (prefers-reduced-motion: reduce) {
  .pill.flash rect { animation: none; }
}
`;var zn=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: clip; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer:fullscreen { border: 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { position: relative; flex: 1; min-width: 0; }
.source, .drawn { position: absolute; inset: 0; }
.drawn { display: flex; flex-direction: column; }
/* The drawing keeps its size behind the code, so that it can follow the selection. */
[data-view="Code"] .drawn { visibility: hidden; }
[data-view="Drawing"] .source, [data-panel="false"] aside { display: none; }
.muted { color: var(--muted); }
code, .link { font: 11.5px/1.4 var(--mono); overflow-wrap: anywhere; }

button, select, input {
  padding: 3px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit;
}
button, select, summary { cursor: pointer; }
button:hover:enabled, select:hover { border-color: var(--accent); }
button:disabled { cursor: default; opacity: 0.45; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.link, .close { padding: 0; border: 0; background: none; text-align: left; }
.link { color: var(--accent); cursor: pointer; }
.link:hover { text-decoration: underline; }
.close { padding: 0 4px; color: var(--muted); font-size: 18px; line-height: 1; }

/* Toolbar */

header { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 12px; padding: 7px 8px 7px 12px; border-bottom: 1px solid var(--rule); }
.model { flex: 1 1 140px; font-size: 11.5px; line-height: 1.3; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; flex-wrap: wrap; gap: 6px; }
.total { display: grid; gap: 1px; min-width: clamp(104px, 12cqw, 168px); padding: 4px 8px 6px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; align-items: baseline; justify-content: space-between; gap: 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { font-weight: 600; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: grid; gap: 4px; font-size: 12px; }
.settings > * { display: flex; align-items: center; gap: 6px; }
.settings label { color: var(--muted); }
.settings select { color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(button, select, input) { flex: 1; padding: 2px 6px; }
.full-screen { align-self: flex-start; margin-left: -6px; padding: 5px; border-color: transparent; color: var(--muted); }
.full-screen span {
  display: block; width: 13px; height: 13px; border: 1.5px solid;
  mask: conic-gradient(at 5px 5px, #0000 75%, #000 0) 0 0 / 8px 8px;
}
:fullscreen .full-screen { color: var(--accent); }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { max-height: 3em; overflow: auto; font-size: 12px; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; z-index: 2; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 7px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -7px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.views { display: flex; margin: -5px 6px -6px -4px; align-self: stretch; }
.views button { padding: 7px 9px 6px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; background: none; color: var(--muted); font-weight: 600; }
.views button[aria-selected="true"] { border-color: var(--accent); color: var(--ink); }
.search { position: relative; flex: 1; min-width: 110px; max-width: 320px; margin-right: auto; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 8px; z-index: 3; grid-template-columns: repeat(3, auto 1fr); gap: 3px 10px; max-width: calc(100% - 16px); max-height: calc(100% - 16px); margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dt { text-align: right; white-space: nowrap; }
.help dd { font: inherit; font-size: 12px; }
kbd { padding: 0 5px; border: 1px solid var(--edge); border-radius: 4px; color: var(--ink); font: 11px var(--mono); }

/* Tables */

.tables { display: flex; flex: none; flex-direction: column; height: 22%; min-height: 96px; max-height: 210px; }
.tables > .bar { display: flex; align-items: center; justify-content: space-between; padding: 0 12px 0 4px; }
.tabs button { padding: 3px 8px 2px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; font-size: 12px; }
.tabs button[aria-selected="true"] { border-color: var(--accent); font-weight: 600; }
.scroller { position: relative; flex: 1; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; table-layout: fixed; }
th, td { padding: 2px 6px 2px 12px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
th button { width: 100%; padding: 0; border: 0; background: none; text-align: left; }
th[aria-sort="descending"] button::after { content: " \u2193"; }
th[aria-sort="ascending"] button::after { content: " \u2191"; }
tr[data-box] { cursor: pointer; }
tr[data-box]:hover { background: var(--raised); }
tr[data-box].selected { background: var(--accent-soft); }
td.tail, td.orders { font: 11.5px var(--mono); }
td.whole { overflow-wrap: anywhere; white-space: normal; }
td.tail { direction: rtl; }
td.size span:first-child { display: inline-block; width: 58px; font-variant-numeric: tabular-nums; text-align: right; }
.size-bar { display: inline-block; height: 7px; margin-left: 6px; border-radius: 2px; background: var(--copy); opacity: 0.7; width: 36px; transform: scaleX(max(var(--value) / var(--largest), 0.03)); transform-origin: left; }
.traffic .size-bar { background: var(--padding); }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 1100px) {
  .about { display: none; }
}

@container (max-width: 800px) {
  .totals { flex: 1 0 100%; order: 1; }
  .total { flex: 1; }
  .settings { display: flex; flex-wrap: wrap; gap: 4px 8px; }
  .help { grid-template-columns: repeat(2, auto 1fr); }
}
`;var Rn=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  :host(#explorer) main { overflow: visible; }
  .stage, [data-view="Drawing"] .drawn { display: contents; }
  main > *, .drawn > *, .source { flex: none; }
  .source { position: static; overflow: visible; }
  [data-view="Code"] .drawn { display: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  [data-view="Code"] aside { position: sticky; bottom: 0; z-index: 2; max-height: 45svh; background: var(--paper); box-shadow: 0 -2px 10px var(--shadow); }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .total .row { flex-wrap: wrap; gap: 0 6px; }
  .help { grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, nav, .full-screen, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper .code-line { position: static; break-inside: avoid; }
  .paper :is(.heading, .function) { break-after: avoid; }
  .paper .line-strip { display: none; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var Bn=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

.stepper { padding: 6px 12px; border-bottom: 1px solid var(--rule); background: var(--raised); }
.stepper > div { display: flex; align-items: center; gap: 5px; }
.stepper > div button { min-width: 30px; padding: 1px 9px; }
.stepper button:nth-child(2):not(.link) { width: 60px; }
.stepper input { flex: 1; min-width: 0; margin: 0 6px; padding: 0; accent-color: var(--accent); }
.stepper p { height: 4.4em; margin: 4px 0 0; overflow: auto; }
.stepper:not([hidden]) ~ .tables { display: none; }
.action { margin-right: 6px; padding: 0 7px; border-radius: 9px; background: var(--accent); color: var(--paper); font-size: 11.5px; font-weight: 650; }
.action.seed { background: var(--good); }
.action.stop { background: var(--warn); }
.action:is(.copy, .fail) { background: var(--copy); }
`;var In=`/* The memory view */

.memory { --cell: 17px; display: flex; flex-direction: column-reverse; margin-top: 4px; }
.alone .memory { --cell: 26px; flex-flow: row wrap; gap: 0 32px; margin: 0; }
.alone .picture { flex: 1 1 420px; min-width: 0; }
.alone .words { flex: 0 1 320px; }
.memory h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11.5px; font-weight: 550; }
.memory p { margin: 6px 0; font-size: 12px; }

.axes { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
.axis { padding: 2px 8px; border: 1px solid var(--edge); border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); }
.swap { padding: 0 4px; border-color: transparent; color: var(--accent); }

.planes { display: flex; flex-wrap: wrap; gap: 4px 10px; overflow-x: auto; }
.planes figure { margin: 0; padding: 2px; }
.memory figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
.grid, .strip { display: grid; gap: 1px; }
.grid { grid-template-columns: repeat(var(--columns), var(--cell)); }
.strip { grid-template-columns: repeat(auto-fill, var(--cell)); row-gap: 4px; }
.cell { height: var(--cell); border-radius: 2px; background: color-mix(in srgb, var(--order) var(--tint), var(--paper)); box-shadow: inset 0 -2px var(--order); font: calc(var(--cell) * 0.42 + 1px) / var(--cell) var(--mono); text-align: center; cursor: crosshair; }
.cell.gap { box-shadow: inset 0 0 0 1px var(--edge); }
.cell.pad, .tile { background: repeating-linear-gradient(135deg, var(--padding) 0 1px, var(--warn-soft) 1px 5px); }
.cell.lit { z-index: 1; outline: 2px solid var(--ink); }
.arithmetic { display: block; min-height: 2.8em; margin-top: 8px; }
.alone .arithmetic { min-height: 0; font-size: 13px; }
.cell.run { grid-column: span 4; cursor: default; }
.cell.run b, .tile b { padding: 0 3px; border-radius: 3px; background: var(--paper); font-weight: 400; }

.tiles { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 130px)); gap: 3px; }
.tiles .more { color: var(--muted); text-align: center; place-self: center; }
.tile { position: relative; height: 34px; border: 1px solid var(--edge); }
.tile .fill { display: block; min-width: 2px; min-height: 2px; background: color-mix(in srgb, var(--order-0) 55%, var(--paper)); }
.tile b { position: absolute; right: 2px; bottom: 2px; font: 10px var(--mono); }

.memory .fields { display: flex; gap: 8px; margin-top: 8px; }
.memory label { display: flex; flex: 1; align-items: center; gap: 5px; color: var(--muted); font-size: 12px; }
.memory label:first-child { flex: 1.5; }
.memory input { flex: 1; width: 0; padding: 2px 6px; color: var(--ink); font: 11.5px/1.4 var(--mono); }
.memory :is(p, .buttons):empty { margin: 0; }
.memory input:disabled { opacity: 0.55; }

/* Cache lines, and the walk over them */

.cache-lines, .cache-line div { display: flex; flex-wrap: wrap; gap: 1px; }
.cache-lines { gap: 3px; }
.cache-line { margin: 0; padding: 0 2px 2px; border: 2px solid var(--rule); border-radius: 6px; }
.cache-line .cell { width: var(--cell); }
.cache-line.held { border-color: var(--accent); background: var(--accent-soft); }
.cache-line.held figcaption { color: var(--accent); font-weight: 700; }
.alone .cache-line { --cell: 22px; }
.walked .cell:not(.gap, .pad) { background: var(--canvas); box-shadow: inset 0 -2px var(--edge); }
.walked .cell.cell.hit { background: color-mix(in srgb, var(--good) 22%, var(--paper)); box-shadow: inset 0 -2px var(--good); }
.walked .cell.cell.miss { background: var(--copy); box-shadow: none; color: var(--on-copy); font-weight: 700; }
.cell.now { z-index: 1; outline: 2px solid var(--ink); }
.walk { margin-bottom: 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); }
.walk .buttons { align-items: center; flex-wrap: nowrap; }
.walk button, .walk label { white-space: nowrap; }
.walk label { margin-left: 6px; }
.walk input[type="range"] { padding: 0; border: 0; accent-color: var(--accent); }
.walk input[type="number"] { min-width: 48px; padding-right: 0; }
.walk input:invalid { border-color: var(--copy); }
.walk .count b { font-size: 17px; }
.walk .count + p { min-height: 2.9em; }
`;var Pn=`/* The findings: above the code, or at the top of the side panel */

.findings { container: findings / inline-size; font-size: 12.5px; overflow-wrap: anywhere; }
.findings:empty { display: none; }
.source .findings { padding: 8px 14px 6px; }
.findings p { margin: 4px 0; }
.findings .lead { margin: 0 0 6px; font-size: 13.5px; }
.findings > details > summary { margin-top: 2px; color: var(--accent); font-size: 12px; }
.findings details :is(section, details) { margin-top: 8px; }
.findings table { table-layout: auto; }
.findings :is(th, td) { position: static; padding-left: 0; background: none; white-space: normal; }

.recommendation { padding: 6px 0; border-top: 1px solid var(--rule); }
.recommendation .figure { font-size: 13.5px; font-variant-numeric: tabular-nums; }
.recommendation p { margin: 0; }
.recommendation .step { color: var(--muted); }
.recommendation .step b { color: var(--ink); font-weight: 550; }
.recommendation :is(.apply, .copyable) { margin: 4px 0 2px; }
.recommendation dd { font: inherit; }
.recommendation .apply { border-color: var(--accent); color: var(--accent); font-weight: 550; }

.copyable { display: flex; align-items: flex-start; gap: 6px; margin-top: 6px; padding: 3px 3px 3px 8px; border-radius: 6px; background: var(--raised); }
.copyable pre { flex: 1; min-width: 0; margin: 0; padding: 2px 0; }
.copy-code { flex: none; padding: 0 7px; font-size: 11.5px; }

/* With room, a finding is one row: what it gains, why, and what to do. */
@container findings (min-width: 520px) {
  .recommendation { display: grid; grid-template-columns: 96px 1fr; gap: 12px; }
  .recommendation .figure { text-align: right; }
  .recommendation p { display: inline; }
  .recommendation .cause::after { content: " "; }
  .recommendation .apply { display: block; }
  .recommendation details:not([open]) { display: inline-block; margin-left: 6px; }
}

@container findings (min-width: 760px) {
  .recommendation > div { display: flow-root; }
}
`;var Dn=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(300px, 33%, 420px); border-left: 1px solid var(--rule); font-size: 12.5px; }
.page { flex: 1; min-height: 0; padding: 12px 14px; overflow: auto; }
.dock { flex: none; max-height: 50%; padding: 6px 14px 8px; overflow: auto; border-top: 1px solid var(--rule); }
.dock h3 { margin: 0; }
.dock .buttons { margin-top: 4px; }
.dock [aria-invalid="true"] { border-color: var(--copy); color: var(--copy); }
aside p { margin: 6px 0; }
.page > section:not(:first-child), .panel-head + * { margin-top: 14px; }
.panel-head { display: flex; align-items: flex-start; justify-content: space-between; }
.panel-head code { color: var(--muted); }
h2 { margin: 0; font-size: 15px; font-weight: 650; overflow-wrap: anywhere; }
h3 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
h3 code { color: var(--ink); }
.chip { margin-left: 6px; padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, var(--order) 14%, transparent); color: var(--order); font: 700 11px var(--mono); }

dl { display: grid; grid-template-columns: auto 1fr; gap: 1px 10px; margin: 6px 0 0; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere; }
ol, ul { margin: 0; padding-left: 20px; }
ul { padding: 0; list-style: none; }
li { margin: 3px 0; }
li::marker, summary { color: var(--muted); font-size: 11.5px; }
li.pin { display: flex; align-items: flex-start; justify-content: space-between; gap: 8px; }
li.pin > :last-child:not(:first-child) { flex: none; }

.card { margin-top: 10px; padding: 8px 10px; border-radius: 8px; background: var(--copy-soft); overflow-wrap: anywhere; }
.card > svg { margin-right: 4px; vertical-align: -2px; }
.card > b { color: var(--copy); }
.card dl { gap: 5px 8px; }
.card dt { padding-top: 1px; font-size: 11px; font-weight: 650; }
.card dd:not([data-label="line"], [data-label="code"], [data-label="module"]) { font: inherit; }
dt[data-label="has"] { color: var(--accent); }
dt[data-label="needs"] { color: var(--needs); }

p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

.size-fields label { display: flex; align-items: center; gap: 8px; margin: 3px 0; }
.size-fields code { flex: 2; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.size-fields input { flex: 3; width: 0; font: 11.5px/1.4 var(--mono); }

.picker { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
.picker button, .picker input { padding: 3px 8px; font: 11.5px/1.4 var(--mono); }
.picker button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent); color: var(--paper); font-weight: 700; }
.picker small { display: block; color: var(--muted); font-size: 10px; font-weight: 400; }
.picker small.worse { color: var(--copy); }
.picker small.better { color: var(--good); }
.picker [aria-pressed="true"] small { color: inherit; }
.picker input { flex: 1; width: 120px; min-width: 120px; }
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var Fn=`/* The source view */

.source { overflow: auto; container: code / inline-size; background: var(--paper); }
.source:focus-visible { outline-width: 1px; }
.listing { --margin: calc(124px + var(--traffic, 0px) + var(--time, 0px)); padding-bottom: 12px; }
.listing:has(.heading .traffic) { --traffic: 124px; }
.listing:has(.heading .time) { --time: 68px; }
.listing section { border-top: 1px solid var(--rule); }
.listing section:has([aria-expanded="true"]) { padding-bottom: 6px; }

.code-line { display: flex; align-items: baseline; padding-right: 12px; font-size: 11.5px; line-height: 20px; }
.code-line > code { flex: 1; min-width: 0; font-size: 12px; line-height: 20px; white-space: pre-wrap; }
.code-line > code:empty::before { content: " "; }
.code-line i, .code-line .comment { color: var(--muted); }
.code-line .keyword { color: var(--needs); }
.code-line .string { color: var(--good); }
.line-number { flex: none; width: 50px; padding-right: 12px; color: var(--muted); font: 11px/20px var(--mono); text-align: right; user-select: none; }
.code-line[data-place] { cursor: pointer; }
.code-line[data-place]:hover { background: var(--raised); }
.code-line.copying, .code-line.copying:hover { background: var(--copy-soft); }
.code-line.found { box-shadow: inset 3px 0 var(--accent); }
.code-line.selected, .code-line.selected:hover { background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); }

.margin { flex: none; width: 124px; padding-left: 8px; font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; user-select: none; }
.margin b { font-weight: 650; }
.margin small { color: var(--muted); font-size: 10.5px; }
.margin.copies b { color: var(--copy); }
.margin.traffic b { color: var(--warn); }
.margin.time { width: 68px; background: linear-gradient(to left, var(--heat) var(--share, 0%), transparent 0) right bottom / calc(100% - 12px) 3px no-repeat; }

.code-line.heading { position: sticky; top: 0; z-index: 1; padding-block: 1px; border-top: 1px solid var(--rule); background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
.heading > :last-child { padding-left: 50px; }
.heading .margin { text-transform: capitalize; }
.code-line.function { padding-block: 2px; }
.function button { flex: 1; min-width: 0; padding: 0 0 0 50px; border: 0; background: none; color: var(--muted); text-align: left; overflow-wrap: anywhere; }
.function button::before { content: "\u25B8"; display: inline-block; width: 22px; margin-left: -22px; }
.function [aria-expanded="true"]::before { content: "\u25BE"; }
.function button b { margin-left: 8px; color: var(--ink); font-size: 12px; font-weight: 600; }
.gap .link { color: var(--muted); font-family: inherit; }

.line-strip { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 6px; padding: 2px 12px 7px calc(50px + var(--margin)); background: var(--accent-soft); box-shadow: inset 3px 0 var(--accent); font-size: 11.5px; }
.line-strip > span { flex-basis: 100%; }
.line-strip > span:empty { display: none; }
.line-strip button:not(.link) { padding: 0 7px; font: 11px/17px var(--mono); overflow-wrap: anywhere; }
.line-strip [aria-pressed="true"] { border-color: var(--accent); color: var(--accent); }
.line-strip .link { margin-left: 6px; font: inherit; }

/* Beside the code, a card need not quote it. */
[data-view="Code"] .card :is([data-label="code"], [data-label="all"]) { display: none; }

/* Where there is no room beside the code, a line's figures stand under it. */
@container code (max-width: 560px) {
  .code-line { flex-wrap: wrap; }
  .code-line > code, .function button { flex-basis: calc(100% - 50px); }
  .line-number { width: 44px; padding-right: 8px; }
  .margin, .margin.time { order: 1; width: auto; padding: 0 10px 2px 0; background: none; }
  .margin:not(.margin:not(:empty) ~ *) { margin-left: 44px; }
  .margin:empty, .heading .margin { display: none; }
  .margin::before { color: var(--muted); }
  .margin.copies::before { content: "copies "; }
  .margin.traffic::before { content: "traffic "; }
  .margin.time::before { content: "time "; }
  .line-strip { padding-left: 44px; }
  .heading > :last-child { padding-left: 12px; }
  .function button { padding-left: 44px; }
}
`;var jn=`/* Time */

[data-heat="1"] { --heat-share: 10%; }
[data-heat="2"] { --heat-share: 20%; }
[data-heat="3"] { --heat-share: 34%; }
[data-heat="4"] { --heat-share: 52%; }
[data-heat="5"] { --heat-share: 74%; }
[data-heat="6"] { --heat-share: 100%; }
[data-heat] { --heat-fill: color-mix(in srgb, var(--heat) var(--heat-share, 0%), var(--raised)); }
.canvas .box[data-heat] rect { fill: var(--heat-fill); }
.canvas .box[data-heat]:not([data-heat="0"]) .name { fill: var(--ink); }

.heat-legend { border-bottom: 0; }
.heat-legend i { width: 16px; height: 10px; border: 1px solid var(--edge); border-radius: 3px; background: var(--heat-fill); }
.timed .size-bar { background: var(--heat); opacity: 1; }

.total.fastest { align-content: start; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var Hn=`/* Themes. The colours' variables come from palette.py. */

:host { display: block; }

.explorer {
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color-scheme: light;
}

.explorer.dark { color-scheme: dark; }

.order-0 { --order: var(--order-0); }
.order-1 { --order: var(--order-1); --dash: 6 3; }
.order-2 { --order: var(--order-2); --dash: 2 2.5; }
.order-3 { --order: var(--order-3); --dash: 8 2.5 2 2.5; }
.order-4 { --order: var(--order-4); --dash: 12 3; }
.order-5 { --order: var(--order-5); --dash: 3.5 5; }
.order-6 { --order: var(--order-6); --dash: 7 2 2 2 2 2; }
.order-7 { --order: var(--order-7); --dash: 2 2 2 6; }
.order-other { --order: var(--order-other); --dash: 1 4; }
.order-plain { --order: var(--order-plain); --width: 1.3; }
.order-none { --order: var(--order-none); --width: 1; }
`;function Wn(){let e=[Hn,zn,_n,Fn,Dn,Pn,In,jn,Bn,Rn];return d("style",{},[THEME_COLOURS,...e].join(""))}function Un(e){let t=matchMedia("(prefers-color-scheme: dark)");function n(){let{jpThemeLight:s,vscodeThemeKind:o}=document.body.dataset,l=s?s==="false":o&&!o.includes("light");e.classList.toggle("dark",l??t.matches)}let r=new MutationObserver(n);return r.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",n),n(),()=>{r.disconnect(),
t.removeEventListener("change",n)}}var qe=()=>({count:0,bytes:0,seconds:null,isUnsized:!1});function Gn(e,t,n){let r=new Map(e.places.map((p,c)=>[p,c])),s=e.places.map(()=>new Set);for(let p of[e.own,e.inner])p.forEach((c,f)=>{s[c]?.add(f)});let o=e.places.map(()=>({copies:qe(),traffic:qe(),seconds:null,boxes:[]})),l={copies:new Map,traffic:new Map};for(let p of["copies","traffic"])for(let{box:c,bytes:f,line:u}of t[p]){l[p].set(c,(l[p].
get(c)??0)+(f??1));for(let h of[u?.source,u?.library_line].map(x=>r.get(x??""))){if(h===void 0)continue;let x=o[h][p];[x.count,x.bytes]=[x.count+1,x.bytes+(f??0)],x.isUnsized||=f===null,c!==null&&s[h].add(c)}}let i=new Map(n?.nodes.map(p=>[p.box,p.seconds])),a=[l.copies,l.traffic,i];return o.forEach((p,c)=>{p.boxes=[...s[c]].sort((f,u)=>a.reduce((h,x)=>h||(x.get(u)??0)-(x.get(f)??0),0)),n?.lines&&
Object.assign(p,Ns(n.lines[e.places[c]]??{}))}),o}function Ns({copies:e=0,traffic:t=0,seconds:n=0,...r}){let s=(o,l)=>{let[i,a]=[r[`${l}_bytes`]??0,r[`${l}_seconds`]||null];return{count:o,bytes:i,seconds:a,isUnsized:o>0&&!i}};return{copies:s(e,"copy"),traffic:s(t,"traffic"),seconds:n||null}}function Vn(e){let t=(r,s)=>r===null&&s===null?null:(r??0)+(s??0),n=(r,s)=>({count:r.count+s.count,bytes:r.bytes+
s.bytes,seconds:t(r.seconds,s.seconds),isUnsized:r.isUnsized||s.isUnsized});return{copies:e.map(r=>r.copies).reduce(n,qe()),traffic:e.map(r=>r.traffic).reduce(n,qe()),seconds:e.map(r=>r.seconds).reduce(t,null),boxes:[]}}var _s={copies:"The same elements written again in another order",traffic:"Other moves of data, such as cat, repeat, pad and casts. They are in no total of the copies",time:"The measured time of all the line's ops, with its copies and traffic"},qn=({bytes:e,isUnsized:t})=>t&&!e?"size ?":(t?"\u2265 ":"")+J(e);function Kn(e,t,n){let r=e.seconds===null?"":`, ${q(e.seconds)}`,s=`${e.count.toLocaleString(
"en")} ${e.count===1?t:n}`;return e.count>0&&`${s} (${qn(e)}${r})`}function bt(e,t,n){let s=["copies",e.some(({traffic:i})=>i.count>0)&&"traffic",t&&"time"].filter(Boolean);function o(i){let a=n&&i.seconds!==null?q(i.seconds):qn(i),p=i.count>1&&d("small",{},` in ${i.count.toLocaleString("en")}`);return i.count>0&&[d("b",{},a),p]}function l(i,a){if(i!=="time")return d("span",{class:`margin ${i}`},a&&
o(a[i]));let p=d("span",{class:"margin time"},a?.seconds?q(a.seconds):null);return a?.seconds&&t&&p.style.setProperty("--share",`${100*a.seconds/t}%`),p}return{heading:()=>s.map(i=>d("span",{class:`margin ${i}`,title:_s[i]},i)),cells:i=>s.map(a=>l(a,i)),sentence({copies:i,traffic:a,seconds:p}){if(!t)return"";let c=p&&t&&`its ops took ${q(p)} (${ce(p/t)})`;return[...[Kn(i,"copy","copies")||"No copi\
es",Kn(a,"other move","other moves")],c].filter(Boolean).join(" \xB7 ")}}}var zs="and as assert async await break class continue def del elif else except finally for from if import in is lambda not or pass raise return try while with yield None True False",Rs=new RegExp(["(?<comment>#.*)",String.raw`(?<string>"{3}[^]*?(?:"{3}|$)|'{3}[^]*?(?:'{3}|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,String.raw`(?<keyword>\b(?:${zs.replaceAll(" ","|")})\b)`].join("|"),"g");function Yn(e){
let t=e.reduce((l,i)=>i.trim()?Math.min(l,i.search(/\S/)):l,1/0),n=e.map(l=>l.slice(t).replaceAll(`
`," ")).join(`
`),r=[[]],s=(l,i)=>{for(let[a,p]of l.split(`
`).entries())a>0&&r.push([]),p&&r[r.length-1].push([p,i])},o=0;for(let{0:l,index:i,groups:a={}}of n.matchAll(Rs))s(n.slice(o,i),""),s(l,Object.keys(a).find(p=>a[p])??""),o=i+l.length;return s(n.slice(o),""),r}var Bs=24,Xn=2,Is=3,Ps=8,Ds=60,Fs=.05,Jn=8,js="The file holds only the numbers of its source lines, so each shows the ops that it made.";function Zn(e,{goTo:t,showDrawing:n}){let[r,s]=[d("div"),d("div",{class:"listing",role:"group","aria-label":"Lines"})],o=d("div",{class:"source",tabindex:0,role:"region","aria-label":"Code"},r,s),l=null,i=[],a=bt([],null,!1),p=1/0,c=[],f=new Map,u=new Set,h=null,
[x,v]=[-1,new Set],m=({lines:k})=>Vn(k.map(([,,T])=>i[T]).filter(Boolean)),g=k=>!!(k&&(k.copies.count||k.traffic.count||(k.seconds??0)>=p));function w(){l=e.code;let{functions:k}=l,T=new Map(k.map(R=>[R,m(R)])),C=R=>{let{copies:G,traffic:ne,seconds:oe}=T.get(R)??m(R);return[-Number(R.isLibrary),G.seconds??0,G.bytes,ne.bytes,oe??0]};c=k.toSorted((R,G)=>C(G).reduce((ne,oe,ge)=>ne||oe-C(R)[ge],0));let P=c.
filter(({lines:R})=>R.some(([,,G])=>g(i[G]))),F=k.reduce((R,{lines:G})=>R+G.length,0)<=Ds?c:[c[0],...(P.length?P:c).slice(0,Ps)];[f,u,x]=[new Map(F.map(R=>[R,!0])),new Set,-1]}let $=k=>[...Map.groupBy(i[k].boxes,T=>e.boxes[T].title)],L=([k,T])=>T.length>1?`${k} \xD7${T.length.toLocaleString("en")}`:k;function D(k){function T(R){let G=R[1].indexOf(h??-1),ne=R[1].length>1?"Click again for the next o\
f them":null,oe=()=>t(R[1][(G+1)%R[1].length]);return d("button",{"aria-pressed":String(G>=0),title:ne,onclick:oe},L(R))}let C=$(k).filter(([,R],G)=>G<Jn||R.includes(h??-1)),P=[e.code.inner,e.code.own].map(R=>R[h??-1]).find(R=>R!==k),H=P===e.code.own[h??-1]?"called from":"leads to",F=()=>M(P??-1);return d("div",{class:"line-strip"},d("span",{class:"muted"},a.sentence(i[k])),C.map(T),i[P??-1]&&d("b\
utton",{class:"link",onclick:F},`${H} ${e.code.places[P??0]}`),d("button",{class:"link",onclick:n},"Show in the drawing"))}function y([k,T,C],P){let H=i[C],F=H?.boxes.length>0,R=[H?.copies.count&&"copying",F&&H.boxes.some(re=>v.has(re))&&"found"],G=F&&H.boxes.includes(h??-1),ne=T===null?d("i",{},$(C).slice(0,Jn).map(L).join(", ")):P.map(([re,Ee])=>Ee?d("span",{class:Ee},re):re);function oe(){getSelection()?.
toString()||(x=C,t(H.boxes[0]))}let ge=re=>re.key==="Enter"&&!re.shiftKey&&!re.ctrlKey&&oe(),Re={tabindex:-1,"data-place":e.code.places[C],onclick:oe,onkeydown:ge};return[d("div",{class:["code-line",...R,G&&"selected"].filter(Boolean).join(" "),...F&&Re},a.cells(H),d("span",{class:"line-number"},String(k)),d("code",{},ne)),G&&C===x&&D(C)]}function b({lines:k}){for(let F of k)(g(i[F[2]])||F[2]>=0&&
F[2]===x)&&u.add(F);let T=k.some(F=>u.has(F)),C=k.map(F=>T?u.has(F):F[2]>=0),P=Math.max(k.findIndex(([,F])=>/^\s*(async )?def /.test(F??"")),0),H=(F,R)=>R===P||C.slice(Math.max(R-Xn,0),R+Xn+1).includes(!0);return k.map((F,R)=>k.length<=Bs||H(F,R))}function S(k){let{lines:T}=k,[C,P]=[Yn(T.map(([,F])=>F??"")),b(k)],H=[];for(let F=0;F<T.length;F++){let R=P.indexOf(!0,F),G=T.slice(F,R<0?T.length:R);if(G.
length>=Is){let oe=d("button",{class:"link",onclick:()=>_(()=>G.map(ge=>u.add(ge)))},`${G.length} more lines`);H.push(d("div",{class:"code-line gap"},a.cells(),d("span",{class:"line-number"},"\u22EF"),oe)),F+=G.length-1}else H.push(y(T[F],C[F]))}return H}function O(k){let T=f.get(k)??!1,C=()=>_(()=>f.set(k,!T)),P=[d("span",{},k.file),k.name&&d("b",{},k.name)].filter(Boolean),H=d("div",{class:"code\
-line function"},a.cells(T?void 0:m(k)),d("button",{"aria-expanded":String(T),"aria-label":`${k.file} ${k.name}`,onclick:C},P));return d("section",{},H,T&&S(k))}function z(){let k=c.some(({lines:C})=>C.some(([,P])=>P!==null)),T=(C,P)=>{let H=c.filter(R=>R.isLibrary===P),F=d("div",{class:"code-line heading"},a.heading(),d("span",{},C));return H.length>0&&d("div",{},F,H.map(O))};return[T(k?"Your cod\
e":js,!1),T("In libraries",!0)]}let E=()=>s.querySelector(".code-line:has(+ .line-strip)"),j=()=>B(s,z());function _(k){k(),j()}function M(k){x=k;let T=c.find(({lines:P})=>k>=0&&P.some(H=>H[2]===k));T&&f.set(T,!0);let C=s.matches(":focus-within");j(),C&&(E()??o).focus({preventScroll:!0}),I()}function I(){let[k,T]=[E(),o.getBoundingClientRect()];if(!k)return;let[{top:C},{bottom:P}]=[k,k.nextElementSibling??
k].map(H=>H.getBoundingClientRect());C<T.top+24?o.scrollTop+=C-T.top-T.height/3:C>T.bottom?o.scrollTop+=C-T.top-T.height/2:P>T.bottom&&(o.scrollTop+=P-T.bottom+8)}return o.addEventListener("keydown",k=>{let T={ArrowDown:1,ArrowUp:-1}[k.key];if(!T||k.altKey||k.ctrlKey||k.metaKey||k.shiftKey)return;k.preventDefault();let C=[...s.querySelectorAll("[data-place]")];C[Math.max(C.indexOf(k.target)+T,0)]?.
focus()}),{element:o,above:r,focus:()=>o.focus({preventScroll:!0}),copy:()=>s.cloneNode(!0),update(k,T,C){i=Gn(e.code,k,T),a=bt(i,T?.total??null,C),p=T?Fs*T.total:1/0,l!==e.code&&w(),j()},select(k){if(h=k,k===null)return M(-1);let C=[x,e.code.inner[k],e.code.own[k]].find(P=>i[P]?.boxes.includes(k));M(C??i.findIndex(({boxes:P})=>P.includes(k)))},mark(k){v=new Set(k),l&&j()}}}var Qn=[.001,.003,.01,.03,.1,.3],eo=e=>Qn.filter(t=>e>=t).length,Hs={of:e=>e.seconds,sum:e=>q(Ae(e)),about:e=>`${e.change}, ${e.size}, ${q(e.seconds)}`};function to(e,{nodes:t,copies:n,total:r}){let s=n.filter(i=>i.seconds!==null&&i.box!==null),o=new Map(t.map(i=>[i.box,i]));function l(i){let a=i.map(c=>o.get(c)).filter(Boolean);if(a.every(c=>c.seconds===null))return a.length?{heat:0,text:"fused"}:
null;let p=Ae(a);return{heat:eo(p/r),text:`${q(p)} \xB7 ${ce(p/r)}`}}return{...e,timeOf:l,scale:Hs,copiesAt:Map.groupBy(s,i=>i.box),largestCopy:s.reduce((i,a)=>Math.max(i,a.seconds),1e-9)}}function no(){return d("div",{class:"legend heat-legend",hidden:!0},d("span",{class:"muted"},"Share of the kernels' time, at least"),Qn.map(e=>d("span",{},d("i",{"data-heat":eo(e)}),`${100*e}%`)),d("span",{class:"\
spacer"}),d("span",{class:"muted"},"Marks are the copies that ran"))}var ze=(e,t)=>({title:e,value:n=>t(n)??"",class:"tail",cell:n=>d("bdi",{},t(n)??"")}),wt=ze("Line",e=>e.source);function Ye(e,t,n,r){let s=e.reduce((a,p)=>Math.max(a,p.seconds??0),1e-9);function o({seconds:a}){return a===null?d("span",{class:"muted"},"not run"):[d("span",{},q(a)),je(a)]}let l=a=>a.seconds,i=({seconds:a})=>a===null?null:a/t;return{rows:e,empty:n,sorted:0,columns:[{title:"Time",value:l,
cell:o,scale:()=>s,class:"size timed",width:"124px",falls:!0},{title:"Share",value:i,cell:a=>a.seconds!==null&&ce(i(a)),width:"62px",falls:!0},...r.filter(Boolean)]}}function oo(e,t){return[...Map.groupBy(Ge(e).filter(r=>r[t]),r=>r[t]).values()].map(r=>({...r[0],seconds:Ae(r),count:r.length}))}function ro(e,{nodes:t,copies:n,total:r},s){let o=t.filter(u=>u.seconds!==null),[l,i]=[oo(o,"source"),oo(
o,"module")],a={title:"Nodes",value:u=>u.count,width:"64px",falls:!0},p=ze("Module",u=>u.module),c=ze("Slowest",u=>u.name),f=({seconds:u,isPredicted:h})=>u===null?"plan only":h?"plan and run":"run only";return{Copies:Ye(n,r,"The plan has no copies, and the run made none.",[{title:"Bytes",value:u=>u.bytes,cell:u=>u.size,width:"84px",falls:!0},ze("At",u=>e.boxes[u.box]?.name),{title:"Change",value:u=>u.
change,class:"orders"},{title:"In",value:f,cell:u=>[ue(u.kind),f(u)],class:"kind",width:"120px"},l.length>0&&wt]),Nodes:Ye(o,r,"No kernel ran.",[ze("Node",u=>u.name),{title:"Kernel",value:u=>u.kernel},i.length>0&&p,l.length>0&&wt]),...i.length>0&&{Modules:Ye(i,r,"",[a,p,c])},...l.length>0&&{Lines:Ye(l,r,"",[a,wt,c])},Tensors:s.Tensors,Notices:s.Notices}}function Ws(e){let t=(...n)=>d("span",{class:"row"},n);return[t(d("span",{class:"strategy"},"fastest"),e&&"measured"),t(d("b",{},e?.figure??"Find\u2026"),e?.range)]}function so(e,{state:t,editable:n,act:r,onSwitch:s}){let[o,l]=[!0,!1],i=()=>t().time?.measured?.total?t().time.measured:null,a=()=>o?i():null;function p(m){o=m,s()}async function c(m){if(l)return;l=!0;let g=await r({action:m});l=!1,g&&
!o&&m==="measure"&&p(!0)}let f={key:"m",label:"Measure",title:"Measure this plan",run:()=>c("measure")},u=[{key:"b",label:"Bytes",title:"Show bytes",run:()=>p(!1),isOn:()=>!a()},{key:"t",label:"Time",title:"Show measured time",joins:!0,run:()=>p(!0),isOn:()=>!!a(),isEnabled:()=>!!i()}],h=()=>c(t().time.fastest?"fastest":"tune"),[x,v]=[d("button",{class:"total fastest",onclick:h}),no()];return{card:x,
legend:v,commands:[...t().time?.canMeasure&&n?[f]:[],...t().time&&(n||i())?u:[]],painted:m=>a()?to(m,a()):m,tables:m=>a()?ro(e,a(),m):m,update(){let{fastest:m,canTune:g}=t().time??{};v.hidden=!a(),x.hidden=!m&&!g,x.title=m?rn(m.verdict):"Time the kernels in each layout on this machine, and benchmark the best plans",x.setAttribute("aria-pressed",!!m?.isShown),B(x,Ws(m))}}}var Us="button, a, summary, [role=button]",Gs=".apply, [data-once]";function ao(e){let t=null;function n(r){let s=r.target.closest(Us);r.detail<=1?t=s:(s!==t||s?.matches(Gs))&&(r.preventDefault(),r.stopPropagation())}e.addEventListener("click",n,{capture:!0})}var Vs=[["arrows","Pan"],["+ \u2212 0","Zoom in, out, and to fit"]];function io(e,t,n){let r=[...n.filter(({key:c})=>c).map(({key:c,title:f})=>[c,f]),...Vs],s=d("dl",{class:"help",hidden:!0,onclick:()=>o()},r.map(([c,f])=>[d("dt",{},d("kbd",{},c)),d("dd",{},f)])),o=()=>s.toggleAttribute("hidden"),l=[...n,{key:"?",label:"?",title:"Show the keys",run:o}],i=new Map;for(let c of l.filter(({label:f})=>f)){
let{key:f,label:u,title:h}=c,x={title:f?`${h} (${f})`:h,"aria-label":h,class:c.joins&&"joined"};i.set(c,d("button",{...x,onclick:()=>p(c)},u))}function a(){for(let[{isOn:c,isEnabled:f},u]of i)c&&u.setAttribute("aria-pressed",c()),u.disabled=!(f?.()??!0)}function p(c){(c.isEnabled?.()??!0)&&c.run(),a()}return e.addEventListener("keydown",c=>{let f=l.find(({key:u})=>u===c.key);!f||c.altKey||c.ctrlKey||
c.metaKey||c.target.matches("input:not([type=range]), select, textarea")||(c.preventDefault(),c.stopPropagation(),c.key==="Escape"&&(s.hidden=!0),p(f))}),{element:d("nav",{},t.element,[...i.values()]),help:s,update:a}}var Ks="button, input, select, a, summary, [tabindex]",yt=e=>[e.tagName,e.getAttribute("aria-label")??e.dataset.box??e.firstChild?.textContent].join(),lo=(e,t)=>[...e.querySelectorAll(Ks)].filter(n=>yt(n)===t),vt=e=>e.isConnected&&!e.disabled&&!e.closest("[hidden]");function co(e,t){let n=null;function r(){if(!n||vt(n.control)||!e.isConnected)return;let{control:o,identity:l,rank:i}=n,a=lo(e,l)[i];
a&&vt(a)&&a.focus({preventScroll:!0}),a?.matches(":focus")?o.selectionStart!=null&&a.setSelectionRange(o.selectionStart,o.selectionEnd):t()}e.addEventListener("focusin",({target:o})=>{let l=yt(o);n={control:o,identity:l,rank:lo(e,l).indexOf(o)}}),e.addEventListener("focusout",({target:o})=>queueMicrotask(()=>{n?.control===o&&vt(o)&&e.getRootNode().activeElement!==o&&(n=null)}));let s=new MutationObserver(
r);return s.observe(e,{subtree:!0,childList:!0,attributeFilter:["disabled","hidden"]}),()=>s.disconnect()}function kt(e,t){let n=i=>{let a=new Map;return new Map([...i].map(p=>{let c=yt(p);return a.set(c,(a.get(c)??0)+1),[`${c} ${a.get(c)}`,p]}))},r=(i,a,p)=>{for(let[c,f]of n(e.querySelectorAll(a)))i.has(c)&&p(f,i.get(c))},[s,o]=["summary","input:not([type])"].map(i=>n(e.querySelectorAll(i))),{scrollTop:l}=e;
t(),r(s,"summary",({parentElement:i},{parentElement:a})=>{i.open||=a.open,i.open&&i.dispatchEvent(new Event("toggle"))}),r(o,"input:not([type])",(i,a)=>{a.value!==a.defaultValue&&(i.value=a.value)}),e.scrollTop=l}var qs=7e3,Ys=150,Xs=600,Js="Waiting for the kernel. If it has been restarted, run this cell again.";function po({notices:e},t,n){if(!e.length)return null;let r=Object.keys(be),s=r.map(i=>e.find(a=>a.kind===i)).find(Boolean),o=r.map(i=>{let a=e.filter(c=>c.kind===i).length,p=`${a.toLocaleString("en")} ${be[i][+(a>1)]}`;return a>0&&d("button",{class:`flag ${i}`,onclick:n},p)}),l=s.box!==null&&d("bu\
tton",{class:"link",onclick:()=>t(s.box)},"show");return d("div",{class:`banner notice ${s.kind}`},o,d("span",{title:s.text},s.text),l)}function uo(){let e=d("div",{class:"message",role:"status",hidden:!0,onclick:()=>n("")}),t;function n(s,o=!1){clearTimeout(t),B(e,s).hidden=!s,e.classList.toggle("error",o),s&&!o&&(t=setTimeout(()=>n(""),qs))}return{element:e,show:n,clearError:()=>e.classList.contains(
"error")&&n("")}}function fo(e,t){let n=d("span"),r=d("button",{onclick:()=>t({action:"stop"})},"Stop"),s=d("div",{class:"message working",role:"progressbar",hidden:!0},n,r),o=0;async function l(i){o++===0&&(n.textContent=Js),e.setAttribute("aria-busy",!0);let a=[setTimeout(()=>e.classList.add("slow"),Ys),setTimeout(()=>s.removeAttribute("hidden"),Xs)],p=await t(i,c=>B(n,`${c}\u2026`));return a.forEach(
clearTimeout),e.setAttribute("aria-busy",--o>0),o===0&&(e.classList.remove("slow"),s.hidden=!0),p}return{element:s,ask:l}}var St={across:18,aboveBox:16,belowBox:7},Zs=6,Qs=e=>e.reduce((t,n)=>t+n,0)/e.length;function ea(e,t){for(let r of e)r.rank=["box","bundle"].includes(r.item.kind)?1:0;for(let{tail:r,head:s}of t)e[s].rank=Math.max(e[s].rank,e[r].rank+1);let n=e.reduce((r,s)=>Math.max(r,s.item.kind==="leave"?0:s.rank),0)+1;for(let[r,s]of e.entries()){let o=i=>Math.min(...t.filter(a=>a.tail===i).map(({head:a})=>e[a].
rank)),l=t.filter(({tail:i})=>i===r);if(s.item.kind==="leave")s.rank=n;else if(s.item.kind==="stub")s.rank=o(r)-1;else if(s.rank===1&&l.length===1&&!t.some(({head:i})=>i===r)){let i=o(l[0].head);Number.isFinite(i)&&i%2&&([s.rank,e[l[0].head].rank]=[i-2,i-1])}}}function ta(e,t){let n=[],r=0;for(let s of e)for(s.slot=r+s.width/2,r+=s.width+St.across,n.push({cells:[s],weight:s.weight,shift:t(s)-s.slot});n.
length>1&&n.at(-2).shift>n.at(-1).shift;){let[o,l]=n.splice(-2),i=o.weight+l.weight,a=(o.shift*o.weight+l.shift*l.weight)/i;n.push({cells:[...o.cells,...l.cells],weight:i,shift:a})}for(let{cells:s,shift:o}of n)for(let l of s)l.x=l.slot+o}function na(e,t){let n=e[t].filter(s=>s.item),r=e.item&&n.length?n:e[t];return r.length?Qs(r.map(({x:s})=>s)):e.x}function mo(e,t){let n=c=>({x:0,above:[],below:[],
width:2,weight:1,...c}),r=e.map(c=>n({item:c,width:c.size[0],weight:1e3}));ea(r,t);let s=t.map(({tail:c,head:f})=>{let u=[r[c]];for(let h=r[c].rank+1;h<r[f].rank;h++)u.push(n({rank:h}));u.push(r[f]);for(let[h,x]of u.slice(1).entries())x.above.push(u[h]),u[h].below.push(x);return u}),o=[];for(let c of new Set([...r,...s.flat()]))o[c.rank]=[...o[c.rank]??[],c];let l=o.filter(Boolean);for(let c=0;c<=
Zs;c++){let f=c%2?"below":"above";for(let u of c%2?l.toReversed():l){let h=new Map(u.map(x=>[x,na(x,f)]));ta(u.sort((x,v)=>h.get(x)-h.get(v)),x=>h.get(x))}}let i=l.flat(),a=i.reduce((c,{x:f,width:u})=>Math.min(c,f-u/2),1/0),p=0;for(let c of l){let f=c.reduce((u,{item:h})=>Math.max(u,h?.size[1]??0),0);p+=c===l[0]?0:c[0].rank%2?St.aboveBox:St.belowBox;for(let u of c)Object.assign(u,{x:Math.round(u.x-
a),y:p+f/2,reach:(u.item?.size[1]??f)/2});p+=f}return{size:[i.reduce((c,{x:f,width:u})=>Math.max(c,f+u/2),0),p],items:r.map(({item:c,x:f,y:u})=>({...c,at:[f,u]})),edges:t.map((c,f)=>({...c,curve:oa(s[f])}))}}function oa(e){let t=(o,l)=>o.x+Math.max(Math.min(l.x-o.x,o.width/3),-o.width/3),[n,r]=[e[0],e.at(-1)],s=[[t(n,e[1]),n.y+n.reach],...e.slice(1,-1).flatMap(({x:o,y:l,reach:i})=>[[o,l-i],[o,l+i]]),
[t(r,e.at(-2)),r.y-r.reach]];return s.flatMap(([o,l],i)=>{if(!i)return[[o,l]];let[a,p]=s[i-1];return[[a,(p+l)/2],[o,(p+l)/2],[o,l]]})}var $t=7,ho=4,ra=8,sa=[184,44],go={character:6.4,height:18};function Mt(e,t){function n(s,o,l){if(!o)return{item:{kind:"box",box:s,size:e.boxes[s].size},boxes:[s],reads:t.reads[s]};let i=new Set;for(let a of o.boxes)for(let p of t.reads[a])l[t.writers[p]]!==o&&i.add(p);return{item:{kind:"bundle",bundle:o,size:sa},boxes:o.boxes,reads:[...i]}}function r(s,o,l){let[i,a,p]=[[],[],new Map],c=g=>i.push(
g)-1,f=(g,w)=>c({...w,label:g,size:[g.length*go.character+14,go.height]}),[u,h]=[o[0].enters,o.at(-1).leaves],x=new Set([h,...s.flatMap(({reads:g})=>g)]),v=g=>o[0].boxes[0]<=g&&g<=o.at(-1).boxes.at(-1),m=g=>g!==u&&g!==h&&t.readers[g].length>ra;u!==null&&p.set(u,c({kind:"enter",tensor:u,size:[1,1]}));for(let{item:g,boxes:w,reads:$}of s){let L=c(g),[D,y]=[0,0];for(let b of $)m(b)&&p.delete(b),!p.has(
b)&&(D++<ho||!g.bundle)&&p.set(b,f(`\u2191 ${Se(e.tensors[b].name)}`,{kind:"stub",tensor:b})),p.has(b)&&a.push({tail:p.get(b),head:L,tensor:b,to:g.box??-1});for(let b of w.flatMap(S=>e.boxes[S].writes)){let S=t.readers[b].filter(E=>!g.bundle||l[E]!==g.bundle);if(g.bundle&&(!S.length||!x.has(b)&&y++>=ho))continue;p.set(b,c({kind:"tensor",tensor:b,size:e.tensors[b].size})),a.push({tail:L,head:p.get(
b),tensor:b});let O=b===h?[]:S.filter(E=>m(b)||!v(E));if(!O.length)continue;let z=`\u2193 ${O.length} later ${O.length===1?"use":"uses"}`;a.push({tail:p.get(b),head:f(z,{kind:"onward",tensor:b,box:O[0]}),tensor:b})}}return p.has(h)&&a.push({tail:p.get(h),head:c({kind:"leave",tensor:h,size:[1,1]}),tensor:h}),{title:o.length===1&&!s.some(({item:g})=>g.bundle)?o[0].title:"",backward:o[0].backward,...mo(
i,a)}}return s=>{let o=new Array(e.boxes.length).fill(null);for(let u of s)for(let h of u.boxes)o[h]=u;let l=[],[i,a,p,c]=[[],[],[],null],f=()=>{a.length&&l.push(r(a,i,o)),[i,a]=[[],[]]};for(let u of e.segments){let{boxes:h}=u;if(!c&&!h.some(x=>o[x])){f(),u.items||Object.assign(u,r(h.map(x=>n(x)),[u],o)),l.push(u);continue}!c&&i.length&&i[0].backward!==u.backward&&f(),i.push(u);for(let x of h)c=o[x]??
c,c&&e.boxes[x].kind==="output"?p.push(n(x)):o[x]?x===c.boxes.at(-1)&&(a.push(n(x,c,o),...p),[p,c]=[[],null]):a.push(n(x));!c&&a.length>=$t&&f()}return f(),l}}var Xe={x:18,top:24,bottom:4},ve={row:12,column:44},aa=220,ia=700,la=1.7,Y=10,xo=e=>Math.max(e.size[0]+2*Xe.x,aa),we=e=>e.size[1]+Xe.top+Xe.bottom+(Tt(e,"leave")?0:10),Tt=(e,t)=>e.items.find(n=>n.kind===t);function ca(e){let t=e.reduce((i,a)=>i+we(a)+ve.row,0),n=e.reduce((i,a)=>i+(xo(a)+ve.column)*(we(a)+ve.row),0),r=e.reduce((i,a)=>Math.max(i,we(a)),0),s=t<=ia?t:Math.max(r,Math.sqrt(n/la)),o=[],l=1/0;
for(let i of e)l+we(i)/2>s&&(o.push([]),l=0),o.at(-1).push(i),l+=we(i)+ve.row;return o}function da(e,t){let[n,r]=[Tt(e.segment,"leave"),Tt(t.segment,"enter")];if(!n||!r)return null;let[s,o]=[e.origin[0]+n.at[0],e.origin[1]+n.at[1]],[l,i]=[t.origin[0]+r.at[0],t.origin[1]+r.at[1]],a=(o+i)/2,[p,c,f]=[e.y+e.height+14,t.x-ve.column/2,t.y-14],u=e.x===t.x?`M${s} ${o}C${s} ${a} ${l} ${a} ${l} ${i}`:`M${s}\
 ${o}V${p-Y}q0 ${Y} ${Y} ${Y}H${c-Y}q${Y} 0 ${Y} ${-Y}V${f+Y}q0 ${-Y} ${Y} ${-Y}H${l-Y}q${Y} 0 ${Y} ${Y}V${i}`;return{tensor:r.tensor,path:u,wraps:e.x!==t.x}}function bo(e){let t=[],n={width:0,height:0},r=0;for(let l of ca(e)){let i=l.reduce((p,c)=>Math.max(p,xo(c)),0),a=20;for(let p of l){let c=[r+Math.round((i-p.size[0])/2),a+Xe.top];t.push({segment:p,x:r,y:a,width:i,height:we(p),origin:c}),a+=we(
p)+ve.row}n.width=r+i,n.height=Math.max(n.height,a+10),r+=i+ve.column}let s=[];for(let l of t)for(let{kind:i,box:a,bundle:p,at:c}of l.segment.items){let f={frame:l,x:l.origin[0]+c[0],y:l.origin[1]+c[1],isFolded:!!p};for(let u of i==="box"?[a]:p?.boxes??[])s[u]=f}let o=t.slice(1).map((l,i)=>da(t[i],l));return{frames:t,connectors:o.filter(Boolean),places:s,size:n}}var wo={width:132,height:96};function vo(e){let[t,n,r]=[N("path",{class:"land"}),N("path",{class:"dots"}),N("rect",{class:"lens"})],s=N("svg",{class:"minimap","aria-hidden":"true",onpointerdown:i,onpointermove:i},t,n,r),[o,l]=[null,null];function i(a){if(!a.buttons)return;let p=s.getBoundingClientRect();e({x:(a.clientX-p.left)/p.width*o.width,y:(a.clientY-p.top)/p.height*o.height})}return{element:s,
draw(a){({size:o,places:l}=a);let p=Math.min(wo.width/o.width,wo.height/o.height);s.setAttribute("width",o.width*p),s.setAttribute("height",o.height*p),s.setAttribute("viewBox",`0 0 ${o.width} ${o.height}`);let c=a.frames.map(({x:f,y:u,width:h,height:x})=>`M${f} ${u}h${h}v${x}h${-h}z`);t.setAttribute("d",c.join(""))},paint({copiesAt:a}){let c=[...new Set([...a.keys()].map(f=>l[f]))].map(({x:f,y:u})=>`\
M${f} ${u}h0`).join("");c!==n.getAttribute("d")&&n.setAttribute("d",c)},show(a){for(let[p,c]of Object.entries(a))r.setAttribute(p,c);s.classList.toggle("hidden",a.width>=o.width&&a.height>=o.height)}}}var pa=6.1,ua=1.05,fa=14,yo=["selected","needs","has","traced","found"];function ma(e){return`M${e[0].join(" ")}C${e.slice(1).flat().join(" ")}`}function ha(e){let[t,n]=e.at(-1),[r,s]=e.findLast(([i,a])=>i!==t||a!==n)??[t,n-1],o=Math.atan2(n-s,t-r),l=i=>`${t-7*Math.cos(o+i)} ${n-7*Math.sin(o+i)}`;return`M${t} ${n}L${l(.5)}L${l(-.5)}z`}function Et(e,t,n,...r){let[s,o]=e.size,l=N("rect",{x:-s/2,y:-o/
2,width:s,height:o,rx:n});return N("g",{transform:`translate(${e.at.join(" ")})`,...t},l,r)}function ga(e,t){let n={class:`box ${t.kind}`,"data-box":e.box,"data-name":t.name};return Et(e,n,t.kind==="input"||t.kind==="output"?18:6,N("text",{class:"title",y:-2},t.label),N("text",{class:"name",y:11},Se(t.name)),N("title",{},`${t.title}
${t.name}`))}function xa(e,t,n,{scale:r,largestCopy:s}){let[[o,l],[i,a]]=[t.at,t.size],p=!1,c=n.map(f=>{let u=e.edges.find(({tensor:w,to:$})=>w===f.tensor&&$===f.box),h={in:[o+i/2,l],inside:[o-i/2,l],after:[o,l+a/2+3],before:u?.curve.at(-1)},[x,v]=h[f.where]??h.in;p||=f.where==="before"&&x>o+4;let m=Math.max(12*Math.sqrt(r.of(f)/s),4),g=De(f.kind,x,f.where==="before"?v-4:v,m);return N("path",{class:`\
mark ${f.kind}`,d:g},N("title",{},r.about(f)))});return N("g",{class:"copies","data-box":t.box},c,ko(t,n,r,p))}function ko(e,t,n,r){let[[s,o],[l,i]]=[e.at,e.size],a=n.sum(t),p=e.bundle?`${a} in ${t.length}`:a,c=p.length*pa+9,[f,u]=[r?s-l/2-4:s+l/2-c+4,o-i/2-9];return[N("rect",{class:"badge",x:f,y:u,width:c,height:14,rx:4}),N("text",{class:"badge-text",x:f+c/2,y:u+10.5},p)]}var ba=12;function wa(e,t){
let{bundle:n,size:r}=e,s=n.within?.length<=ba?` in ${n.within}`:"",o=i=>{i.stopPropagation(),t(n)},l=Et(e,{class:"box bundle","data-group":n.title,onclick:o},6,N("text",{class:"title",y:-2},n.label),N("text",{class:"name",y:13},`${n.boxes.length.toLocaleString("en")} nodes${s}`),N("title",{},`${n.title}
Click to unfold`));return l.prepend(N("rect",{class:"under",x:4-r[0]/2,y:4-r[1]/2,width:r[0],height:r[1],rx:6})),l}function va(e){return!e||e.growth<ua?null:N("tspan",{class:"growth",dx:6},`\xD7${e.growth.toFixed(e.growth<9.95?1:0)}`)}function ya(e,t){if(!t&&!e.hasAttribute("data-heat"))return;let n=e.querySelector(".name");n.dataset.own??=n.textContent,n.textContent=t?.text??n.dataset.own,t?e.dataset.
heat=t.heat:delete e.dataset.heat}function Ot(e,t){let n=[];if(e.size>0)for(let r of t)e.has(r)&&n.push(e.get(r));return n}function Ct(e,t,n,r){let{segment:s}=e,o=s.edges.map(h=>{let x=N("path",{class:"line",d:ma(h.curve)}),v=h.to!==void 0&&N("path",{class:"head",d:ha(h.curve)});return{tensor:h.tensor,element:N("g",{},x,v)}}),l=s.items.filter(h=>["box","bundle"].includes(h.kind)).map(h=>({item:h,members:h.
bundle?.boxes??[h.box],label:h.bundle?.label??t.boxes[h.box].label,element:h.bundle?wa(h,r):ga(h,t.boxes[h.box])})),i=s.items.filter(h=>["tensor","stub","onward"].includes(h.kind)).map(h=>{let x=t.tensors[h.tensor],v=N("text",{y:3.6},h.label),g={"data-box":h.box??n[h.tensor],"data-tensor":x.name,"data-jump":h.kind!=="tensor"},w=Et(h,g,9,v,N("title"));return{item:h,tensor:x,text:v,element:w}}),a=N(
"g"),p=[o,l,i].map(h=>h.map(x=>x.element)),c=N("g",{transform:`translate(${e.origin.join(" ")})`},p,a);function f(h,x){let{item:v,tensor:m,text:g,element:w}=h,$=x.orderOf(v.tensor),L=x.changed.has(v.tensor),D=[x.pinned.has(v.tensor)&&"pinned",L&&"changed",L&&x.flashes&&"flash"].filter(Boolean),y=[x.changed.get(v.tensor),x.ambiguous.has(v.tensor),x.padded.get(v.tensor)],b=JSON.stringify([$,x.classOf(
v.tensor),D,y]);if(b===h.look)return;h.look=b,w.lastChild.textContent=[m.name,m.type,x.changed.get(v.tensor)].filter(Boolean).join(`
`),w.setAttribute("class",["pill",v.kind,x.classOf(v.tensor),...D].join(" "));let S=L?Math.min(Math.abs(n[v.tensor]-x.editedBox)*fa,700):0;w.style.setProperty("--delay",`${S}ms`),v.kind==="tensor"&&B(g,N("tspan",{},m.shape),$.letters&&N("tspan",{class:"letters",dx:6},$.letters),$.digits&&N("tspan",{class:$.letters?"digits":"letters",dx:6},$.digits),x.ambiguous.has(v.tensor)&&N("tspan",{class:"lett\
ers"},"*"),va(x.padded.get(v.tensor)))}function u({item:h,members:x,label:v,element:m},g){let[w,$]=[Ot(g.copiesAt,x).flat(),Ot(g.flags,x)],L=Object.keys(Le).find(b=>$.includes(b));for(let b in Le)m.classList.toggle(b,b===L);m.classList.toggle("pruned",x.every(b=>g.pruned.has(b))),m.classList.toggle("moves",w.some(b=>h.bundle||b.where.startsWith("in")));let[D,y]=[m.querySelector(".title"),(Le[L]??"")+
v];return D.textContent!==y&&(D.textContent=y),ya(m,g.timeOf?.(x)),w.length?h.bundle?ko(h,w,g.scale):xa(s,h,w,g):null}return{element:c,paint(h){for(let{tensor:v,element:m}of o)Fe(m,`edge ${h.classOf(v)}`);for(let v of i)f(v,h);let x=N("g",{},l.map(v=>u(v,h)));x.isEqualNode(a)||a.replaceChildren(...x.childNodes)},highlight(h){for(let{members:x,element:v}of l){let m=Ot(h.marks,x),g=yo.find(w=>m.includes(
w));for(let w of yo)v.classList.toggle(w,w===g)}}}}var So={ArrowLeft:[80,0],ArrowRight:[-80,0],ArrowUp:[0,80],ArrowDown:[0,-80]};function $o(e,t,n){return t+32<=n?(n-t)/2:Math.min(Math.max(n/2-e,n-t-64),16)}function Mo(e,{onChange:t}){let[n,r]=[null,null],[s,o,l]=[0,0,1],i=!1,a=new Map,p=!1,c=()=>Math.min((e.clientWidth-32)/n.width,(e.clientHeight-32)/n.height,1.2);function f(){let[y,b]=[e.clientWidth,e.clientHeight];s=Math.min(Math.max(s,60-n.width*
l),y-60),o=Math.min(Math.max(o,60-n.height*l),b-60),t({x:s,y:o,scale:l},{x:-s/l,y:-o/l,width:y/l,height:b/l})}function u(y,b=l){l=b,s=$o(y.x*l,n.width*l,e.clientWidth),o=$o(y.y*l,n.height*l,e.clientHeight),f()}function h(y,b=e.clientWidth/2,S=e.clientHeight/2){let O=Math.min(Math.max(l*y,c()*.7),2.5);s=b-(b-s)*O/l,o=S-(S-o)*O/l,l=O,f()}function x(y,b){s+=y,o+=b,f()}let v=()=>u({x:n.width/2,y:n.height/
2},c());function m(y){let[b,S]=[s+y.x*l,o+y.y*l];return b<64||b>e.clientWidth-64||S<16||S>e.clientHeight-48}function g(){if(c()>=.7)return v();l=.9,s=Math.max((e.clientWidth-n.width*l)/2,16),o=0,m(r)?u(r):f()}function w(y){let b=y.ctrlKey||y.metaKey;if(!b&&!e.matches(":focus-within"))return;y.preventDefault();let S=y.deltaMode?16:1,O=e.getBoundingClientRect(),z=Math.max(-40,Math.min(40,y.deltaY*S));
b?h(Math.exp(-z/130),y.clientX-O.left,y.clientY-O.top):x(-y.deltaX*S,-y.deltaY*S)}function $(){let[y,b=y]=a.values(),S=Math.hypot(y.x-b.x,y.y-b.y);return{x:(y.x+b.x)/2,y:(y.y+b.y)/2,span:S}}function L(y){y.buttons||a.delete(y.pointerId);let[b,S]=[a.get(y.pointerId),{x:y.clientX,y:y.clientY}];if(!b||!p&&Math.hypot(S.x-b.x,S.y-b.y)<4)return;e.setPointerCapture(y.pointerId),p=!0;let O=$();a.set(y.pointerId,
S);let[z,E]=[$(),e.getBoundingClientRect()];x(z.x-O.x,z.y-O.y),O.span&&z.span&&h(z.span/O.span,z.x-E.left,z.y-E.top)}e.addEventListener("wheel",w,{passive:!1}),e.addEventListener("pointerdown",y=>{y.isPrimary&&(a.clear(),p=!1),y.button===0&&a.set(y.pointerId,{x:y.clientX,y:y.clientY})}),e.addEventListener("pointermove",L);for(let y of["pointerup","pointercancel"])e.addEventListener(y,b=>a.delete(b.
pointerId));e.addEventListener("click",y=>p&&y.stopImmediatePropagation(),{capture:!0}),e.addEventListener("keydown",y=>{if(!(y.ctrlKey||y.metaKey)){if(y.key in So)x(...So[y.key]);else if(y.key==="+"||y.key==="=")h(1.3);else if(y.key==="-")h(1/1.3);else if(y.key==="0")v();else return;y.preventDefault()}});let D=new ResizeObserver(()=>{!e.clientWidth||!e.clientHeight||(i?f():g(),i=!0)});return D.observe(
e),{fit:v,zoom:h,centreOn:u,reveal(y,b){(!b||m(y))&&u(y,b?l:Math.max(l,.9))},setDrawing(y,b,S){[n,r]=[y,b??{x:0,y:0}],i&&(S?x((S.x-b.x)*l,(S.y-b.y)*l):g())},dispose:()=>D.disconnect()}}var To=3e3,Oo=12e3,ka=.42,Sa=6.2;function $a({items:e}){let{box:t,bundle:n}=e.find(({kind:r})=>r==="box"||r==="bundle");return n?.boxes[0]??t}function Ma({segment:e,x:t,y:n,width:r,height:s},o,l){let[i,a]=[Math.floor((r-44)/Sa),e.title||(o?.title??"")],p=a.length>i?`\u2026${a.slice(1-i)}`:a,c=u=>{u.stopPropagation(),l(o,$a(e))},f=o&&N("g",{class:"fold",transform:`translate(${t+r-14} ${n+13})`,onclick:c},
N("circle",{r:8}),N("path",{d:"M-4 0h8"}),N("title",{},`Fold ${o.title}`));return{outline:N("rect",{class:e.backward?"frame backward":"frame",x:t,y:n,width:r,height:s,rx:10}),title:[N("text",{class:"frame-title",x:t+10,y:n+15},p),f]}}function Ta(e,t){let[n,r]=[t.width/4,t.height/4];return e.x<t.x+t.width+n&&e.x+e.width>t.x-n&&e.y<t.y+t.height+r&&e.y+e.height>t.y-r}var Je=e=>e.reduce((t,n)=>t+n.segment.
items.length,0);function Eo(e,t,{groupOf:n,onSelect:r,onJump:s,onOpen:o,onFold:l}){let[i,a,p]=[N("g"),N("g"),new Map],c=d("div",{class:"canvas",tabindex:0,role:"application","aria-label":"The graph. Press ? for its keys."},N("svg",{width:"100%",height:"100%"},a)),[f,u,h,x,v]=[null,new Map,[],null,{marks:new Map}],m=null;function g(b){for(let[S,O]of p)b.has(S)||(O.element.remove(),p.delete(S));for(let S of b){
if(p.has(S))continue;let O=Ct(S,e,t.writers,o);x&&O.paint({...x,flashes:!1}),O.highlight(v),i.append(O.element),p.set(S,O)}}let w=vo(b=>$.centreOn(b)),$=Mo(c,{onChange({x:b,y:S,scale:O},z){a.setAttribute("transform",`translate(${b} ${S}) scale(${O})`),c.classList.toggle("far",O<ka),m=z,w.show(z);let E=f.frames.filter(j=>Ta(j,z));c.classList.toggle("outlines-only",Je(E)>To),g(new Set(Je(E)>To?[]:E))}});
function L(){for(let{element:S,tensor:O,wraps:z}of h)Fe(S,`edge ${x.classOf(O)} ${z?"wraps":""}`);let b=new Set([...x.copiesAt.keys()].map(S=>f.places[S].frame));for(let[S,{outline:O}]of u)O.classList.toggle("copying",b.has(S));for(let S of p.values())S.paint(x);w.paint(x)}c.addEventListener("click",b=>{let S=b.target.closest("[data-box]");(S&&(S.hasAttribute("data-jump")||c.classList.contains("fa\
r"))?s:r)(S&&Number(S.dataset.box))});let D=(b,S,O)=>d("button",{title:S,"aria-label":S,onclick:O},b),y=d("div",{class:"zoom"},D("+","Zoom in",()=>$.zoom(1.4)),D("\u2212","Zoom out",()=>$.zoom(1/1.4)),D("Fit","Fit the whole graph",$.fit));return{element:d("div",{class:"drawing"},c,w.element,y),focus:()=>c.focus({preventScroll:!0}),isFolded:b=>f.places[b].isFolded,reveal:(b,S)=>$.reveal(f.places[b],
S),dispose:$.dispose,middleBox(){let b=({x:O,y:z})=>Math.hypot(O-m.x-m.width/2,z-m.y-m.height/2),{places:S}=f;return S.reduce((O,z,E)=>m&&b(z)<b(S[O])?E:O,0)},show(b,S,O=S){let z=S===void 0?null:f.places[O];f=bo(b),u=new Map(f.frames.map(_=>[_,Ma(_,n(_.segment),l)])),h=f.connectors.map(_=>({..._,element:N("g",{},N("path",{class:"line",d:_.path}))})),g(new Set);let[E,j]=["outline","title"].map(_=>[
...u.values()].map(M=>M[_]));B(a,E,h.map(({element:_})=>_),j,i),w.draw(f),x&&L(),$.setDrawing(f.size,f.places[S??0],z)},paint(b){x=b,x&&L()},highlight(b){v=b,c.classList.toggle("dimmed",!!b.dims);for(let S of p.values())S.highlight(v)},inFrames(b){return Je(f.frames)>Oo?null:b(f.frames.map(S=>{let[{outline:O,title:z},E]=[u.get(S),Ct(S,e,t.writers,o)];return E.paint({...x,flashes:!1}),{frame:S,elements:[
O,z[0],E.element]}}))},whole(b){if(Je(f.frames)>Oo)return null;c.classList.remove("far","outlines-only"),g(new Set(f.frames));let S=b(a,f.size,getComputedStyle(c).backgroundColor);return $.zoom(1),S}}}var Oa=1500,Ea=300,Ca=2;function Lt(e,t){let n=e.groups.map(m=>({...m,label:Se(m.title)}));for(let m of n)m.depth=m.parent===null?0:n[m.parent].depth+1;let r=n.map(({title:m,first:g,depth:w})=>[w,m,e.boxes[g].name].join()),s=n.reduce((m,g)=>Math.max(m,g.depth+1),0),o=m=>e.boxes[m].kind!=="input"&&e.boxes[m].kind!=="output",l=({first:m,last:g})=>ke(m,g+1).filter(o),i=m=>o(m)?n.filter(({first:g,last:w})=>g<=
m&&m<=w):[],[a,p,c]=[new Set,s,null];function f(){let m=[];for(let{id:g,parent:w}of n)m[g]=w!==null&&(m[w]||a.has(w));return n.filter(({id:g})=>a.has(g)&&!m[g]).map(g=>({...g,within:n[g.parent]?.label,boxes:l(g)}))}function u(){let m=[[]],g=0;for(let{boxes:$}of e.segments){g>=$t&&(m.push([]),g=0);for(let L of $)c.has(L)?(m.push([]),g++):o(L)&&m.at(-1).push(L)}let w="no copies";return m.filter($=>$.
length>=Ca).map($=>({title:w,label:w,boxes:$}))}let h=()=>c?u():f(),x=()=>h().reduce((m,{boxes:g})=>m-g.length+1,e.boxes.length);function v(m){[p,c]=[Math.min(Math.max(m,0),s),null];let g=m<=s;a=new Set(n.filter(w=>w.depth>=p||w.isFusion&&g).map(({id:w})=>w))}if(v(s),x()>Oa)for(;p>0&&x()>Ea;)v(p-1);return{bundles:h,around:i,canFold:n.length>0,isNearCopies:()=>c!==null,changeDepth(m){let g=x();do v(
p+m);while(x()===g&&p>0&&p<s);m>0&&x()===g&&v(s+1)},memento:()=>({depth:p,folded:new Set([...a].map(m=>r[m])),nearCopies:c}),resume(m,g){p=Math.min(m.depth,s+1),a=new Set(n.filter(({id:w})=>m.folded.has(r[w])).map(({id:w})=>w)),c=m.nearCopies&&new Set([...m.nearCopies].map(g))},fold(m){c=null,a.add(m.id)},open(m){if(c)for(let g of m.boxes)c.add(g);else a.delete(m.id)},reveal(m){if(c)c.add(m);else for(let{
id:g}of i(m))a.delete(g)},keepNear(m){c=m&&new Set(m.flatMap(g=>[g,...t.producers(g),...t.consumers(g)]))}}}function Co(e,t,n){let[r,s]=[Lt(e,t),Mt(e,t)],o=Eo(e,t,{groupOf:u,onSelect:v,onJump:g,onOpen:w,onFold:$}),[l,i,a,p,c]=[null,null,null,[],[]],f=!1;function u({items:M}){let k=M.flatMap(({kind:C,box:P,bundle:H})=>C==="box"?[P]:H?[H.boxes[0],H.boxes.at(-1)]:[]).filter(C=>!["input","output"].includes(e.boxes[C].kind)),T=({id:C})=>M.some(({bundle:P})=>P?.id===C);return k.length&&!r.isNearCopies()?r.around(
k[0]).findLast(C=>C.last>=k.at(-1)&&!T(C)):void 0}let h=(M,I)=>o.show(s(r.bundles()),M,I);function x(){let M=a&&i!==null?t.reach(i,t[a]):[],I=[["found",c],["traced",M],["has",p[0]??[]],["needs",p[1]??[]],["selected",[i]]],k=new Map(I.flatMap(([T,C])=>[...C].map(P=>[P,T])));o.highlight({marks:k,dims:a&&i!==null||f})}function v(M){[i,p,a]=[M,[],M===null?null:a],f=!1,x(),n(M)}function m(M,I=!1){o.isFolded(
M)&&(r.reveal(M),h(M)),o.reveal(M,I)}function g(M){M!=null&&(m(M),v(M))}function w(M){r.open(M),h(M.boxes[0])}function $(M,I=i){r.fold(M),h(I),o.reveal(I,!0)}function L(M){let[I,k]=[r.memento(),o.middleBox()],T=M();[r,s]=[Lt(e,t),Mt(e,t)],r.resume(I,T),[i,p,c]=[T(i)??null,[],[]],o.paint(null),h(T(k),k),x()}let D=()=>[...l.copies,...l.notices.filter(({kind:M})=>M==="error")].map(({box:M})=>M).filter(
M=>M!==null);function y(M){let I=[...new Set(l.copies.toSorted((T,C)=>C.bytes-T.bytes).map(({box:T})=>T))],k=I.indexOf(i);g(I.at(k<0?Math.min(M,0):(k+M)%I.length))}function b(M){M(),h(i??void 0),i!==null&&o.reveal(i,!0)}function S(M){a=a===M?null:M,x()}let[O,z]=[()=>l.copies.length>0,()=>i!==null],E=(M,I)=>({key:M,title:`Trace all its ${I}`,run:()=>S(I),isEnabled:z}),j=(M,I,k,T)=>({key:M,label:I,title:k,
joins:T>0,run:()=>b(()=>r.changeDepth(T)),isEnabled:()=>r.canFold}),_=[{key:"p",label:"\u2039",title:"Previous copy",run:()=>y(-1),isEnabled:O},{key:"n",label:"Copy \u203A",title:"Next copy, largest first",joins:!0,run:()=>y(1),isEnabled:O},{key:"c",label:"Only copies",title:"Show only the copies and their neighbours",run:()=>b(()=>r.keepNear(r.isNearCopies()?null:D())),isOn:()=>r.isNearCopies()},
j("[","Fold","Fold one level",-1),j("]","Unfold","Unfold one level",1),{key:"f",title:"Fold the node's module",run:()=>$(r.around(i).at(-1)),isEnabled:()=>z()&&r.around(i).length>0},{key:"k",title:"Go to its producer",run:()=>g(t.producers(i)[0]),isEnabled:z},{key:"j",title:"Go to its consumer",run:()=>g(i===null?0:t.consumers(i)[0])},E("u","producers"),E("d","consumers"),{key:"Escape",title:"Sele\
ct nothing",run:()=>v(null)}];return h(),{drawing:o,commands:_,goTo:g,select:v,reveal:m,fold:$,trace:S,changeScene:L,around:M=>r.around(M),selected:()=>i,traced:()=>a,update(M){l=M,r.isNearCopies()&&(r.keepNear([...D(),...i===null?[]:[i]]),h(i??o.middleBox()))},light(M){p=M,x()},mark(M,I){[c,f]=[M,I&&M.length>0],x()}}}var No=.7,Lo=1200,Ao=40,La="The drawing is too large to print. Fold it, or show only the copies.";function Aa(e,{rows:t,columns:n,sorted:r}){let s=a=>n[r].value(a)??0,o=a=>d("tr",{},n.map(p=>d("td",{class:p.class},(p.cell??p.value)(a)))),l=r===void 0?t:t.toSorted((a,p)=>s(p)-s(a)),i=n.map(({title:a})=>d("th",{},a));return[d("h2",{},`${e}: ${t.length.toLocaleString("en")}`),d("table",{},d("thead",{},
d("tr",{},i)),He(d("tbody",{},l.map(o)),n))]}function*Na({frame:e,elements:t}){for(let n=0;n===0||n+Ao<e.height;n+=Lo-Ao){let[r,s]=[e.width+4,Math.min(e.height-n,Lo)+4],o=`${e.x-2} ${e.y+n-2} ${r} ${s}`,l=t.map(i=>i.cloneNode(!0));yield N("svg",{viewBox:o,width:r*No},l)}}function _a(e){let t=e.flatMap(s=>[...Na(s)]),n=d("div",{class:"canvas"},t),r=e.reduce((s,{frame:o})=>Math.max(s,o.width),0);return n.
style.columnWidth=`${r*No*.85}px`,n}function _o(e,{drawing:t,legend:n,tables:r,codeNow:s,stateNow:o}){let[l,i]=[null,!1];function a(){p();let f=o(),u=Object.entries(r.all()).filter(([h,{rows:x}])=>h!=="Tensors"&&x.length>0);l=d("div",{class:"paper"},d("p",{},`Below is strategy ${f.strategy} on target ${f.target}.`),s(),u.map(([h,x])=>Aa(h,x)),d("h2",{},"The graph, down each column and on to the ne\
xt"),n.element.cloneNode(!0),t.inFrames(_a)??d("p",{},La)),e.append(l),i=e.classList.contains("dark"),e.classList.remove("dark")}function p(){l&&(l.remove(),l=null,e.classList.toggle("dark",i))}let c=new AbortController;return addEventListener("beforeprint",a,{signal:c.signal}),addEventListener("afterprint",p,{signal:c.signal}),()=>c.abort()}var zo={ArrowDown:1,ArrowUp:-1,PageDown:5,PageUp:-5};function Ro(e,{showDrawing:t,showPanel:n}){let r=(s,o,l,...i)=>({key:s,title:o,run(){l?.();let a=p=>[...e.querySelectorAll(p)].find(c=>c.checkVisibility());i.map(a).find(Boolean)?.focus()}});return[r("l","Go to the layouts, or the panel",n,"aside .result .picker button","aside :is(a, button, input)"),r("i","Go to the input sizes",n,".size-fields\
 input"),r("r","Go to the table's rows",t,"tr.selected","tr[data-box]",".tabs [role=tab]",".stepper input"),r("s","Go to the strategies and the target",null,".total[aria-pressed=true]"),r("g","Go to the drawing",t,".canvas")]}function Bo(e){function t(r){for(let s of e.querySelectorAll("tr[tabindex]"))s.tabIndex=s===r?0:-1}let n=()=>t(e.querySelector("tr[tabindex]:focus")??e.querySelector("tr[tabi\
ndex]"));new MutationObserver(n).observe(e,{childList:!0}),e.addEventListener("focusin",r=>t(r.target.closest("tr"))),e.addEventListener("keydown",r=>{if(!(r.key in zo))return;r.preventDefault();let s=[...e.querySelectorAll("tr[tabindex]")],o=s.indexOf(r.target.closest("tr")),l=Math.min(Math.max(o+zo[r.key],0),s.length-1);s[l].focus()})}var At=e=>e.toLowerCase().replace(/(?<=\d)x(?=\d)/g,"\xD7"),Io=({orders:e})=>e.map(({letters:t,digits:n,key:r})=>At(`${t} ${n} ${r}`));function Po(e,{onMatches:t,goTo:n,onLeave:r}){let s=d("span",{class:"count","aria-live":"polite"}),o=d("input",{type:"search",placeholder:"Name, op, shape or layout","aria-label":"Search",spellcheck:"false",oninput:x,onkeydown(m){m.key==="Enter"&&a.length&&v(m.shiftKey?
-1:1),m.key==="Escape"&&(o.value="",x(),r())}}),[l,i,a,p,c]=[null,null,[],-1,null],f=()=>At(o.value).split(/\s+/).filter(Boolean);function u({title:m,name:g,writes:w}){let $=w.map(L=>e.tensors[L]);return At([m,g,...$.map(L=>`${L.name} ${L.shape} ${L.type.replaceAll(", ","\xD7")}`)].join(" "))}function h(m){l!==e.boxes&&([l,i]=[e.boxes,e.boxes.map(u)]);let g=Io(c);return m.reduce((w,$)=>{let L=g.map(
y=>y.includes($)),D=y=>L[c.tensorOrders[y]];return w.filter(y=>i[y].includes($)||e.boxes[y].writes.some(D))},ke(0,i.length))}function x(m){let g=f();a=g.length?h(g):[],p=-1,s.textContent=g.length?`${a.length.toLocaleString("en")} found`:"",t(a,!!m)}function v(m){p=(Math.max(p,m<0?0:-1)+m+a.length)%a.length,s.textContent=`${p+1} of ${a.length.toLocaleString("en")}`,n(a[p])}return{element:d("span",{
class:"search"},o,s),focus:()=>o.select(),update(m){let g=[c??m,m].flatMap(Io).join(" ");c=m,f().some(w=>l!==e.boxes||g.includes(w))&&x()}}}var za=900;function Ra(e){let[t,n]=[se(e),se(e,"optimal")],r=e.pins.length?"given your pins, ":"",s=t.fails?"fails":`costs ${J(t.bytes)}, with ${t.count}`,o=`Done: ${r}${e.strategy} ${s}. `;if(!n||e.strategy==="optimal")return o;if(n.fails)return`${o}Strategy optimal fails${t.fails?" too":""}. `;let[l,i]=[n.proven?"The optimum":"The best plan found",t.bytes-n.bytes];return t.fails?`${o}${l} runs, \
and costs ${J(n.bytes)}. `:`${o}${l} costs ${i>0?`${J(n.bytes)}, ${J(i)} less`:"no less"}. `}function Ba(e){let t=n=>new Map(e.flatMap(r=>r[n].map(([s,o,l,i])=>[s,{key:o,letters:l,digits:i}])));return{orders:t("decided"),wanted:t("wanted"),copies:new Set(e.map(({copy:n})=>n)),boxes:new Set(e.map(({box:n})=>n)),fresh:new Set(e.at(-1).decided.map(([n])=>n)),box:e.at(-1).box}}function Do({onStep:e,showOptimum:t}){
let n=(m,g,w)=>d("button",{title:g,"aria-label":g,onclick:w},m),r=n("Play","Play or pause",()=>u(!f)),s=d("input",{type:"range",min:0,"aria-label":"Step",oninput:()=>h(Number(s.value))}),[o,l]=[d("span",{class:"count"}),d("p",{"aria-live":"polite"})],i=d("div",{class:"stepper",hidden:!0},d("div",{},n("\u2039","Previous step",()=>h(c-1)),r,n("\u203A","Next step",()=>h(c+1)),s,o),l),[a,p,c,f]=[null,
null,0,null];function u(m){clearInterval(f),m&&c===a.length&&v(0),f=m?setInterval(()=>v(c+1),za):null,r.textContent=m?"Pause":"Play"}function h(m){u(!1),v(m)}function x(){let m=d("button",{class:"link",onclick:t},"Show strategy optimal");return[Ra(p),p.strategy!=="optimal"&&m]}function v(m){c=s.value=Math.min(Math.max(m,0),a.length);let g=a[c];o.textContent=g?`${c+1} of ${a.length}`:"end",g||u(!1),
B(l,g?[d("span",{class:`action ${g.action}`},g.action),K(g.text)]:x()).scrollTop=0,e(g?Ba(a.slice(0,c+1)):null)}return{element:i,isOpen:()=>a!==null,step:m=>h(c+m),open(m,g){[a,p,s.max,i.hidden]=[m,g,m.length,!1],i.parentElement.scrollIntoView({block:"nearest"}),v(0)},close(){u(!1),[a,i.hidden]=[null,!0]}}}var Nt=20,Ia=400,Pa=new Intl.Collator("en",{numeric:!0});function Fo(e,t,n,r){let[s,o,l]=[d("tr"),d("tbody"),d("div",{class:"tabs",role:"tablist"})],i=d("div",{class:"scroller",onscroll:S},d("table",{},d("thead",{},s),o)),a=d("button",{class:"link",title:"Download this table",onclick:$},"CSV"),p=d("div",{class:"tables"},d("div",{class:"bar"},l,a),i);Bo(o);let c={},[f,u,h,x,v]=[null,"Copies",null,0,
new Map],m=()=>`${u} ${f[u].columns[0].title}`,g=()=>c[m()]??{column:f[u].sorted,falls:!0};function w(){let[{rows:E,columns:j},{column:_,falls:M}]=[f[u],g()];if(_===void 0)return E;let{value:I}=j[_],k=(T,C)=>typeof T=="string"?Pa.compare(T,C):(T??0)-(C??0);return E.toSorted((T,C)=>k(I(T),I(C))*(M?-1:1))}function $(){let{columns:E}=f[u],j=[E.map(({title:_})=>_),...w().map(_=>E.map(({value:M})=>M(_)))];
$e(`${e.model}-${u.toLowerCase()}.csv`,Xt(j),"text/csv")}function L({title:E,width:j,falls:_=E==="Bytes"},M){let{column:I,falls:k}=g(),C=d("th",{"aria-sort":I===M&&(k?"descending":"ascending")},d("button",{onclick:()=>{c[m()]={column:M,falls:I===M?!k:_},b()}},E));return C.style.width=j??"",C}function D(E){let j=()=>E.box!==null&&n(E.box);return d("tr",{"data-box":E.box,tabindex:0,onclick:j,onkeydown:_=>_.
key==="Enter"&&j()},f[u].columns.map(_=>d("td",{class:_.class,title:_.value(E)},(_.cell??_.value)(E))))}function y(E){let[{columns:j},_]=[f[u],v],M=j.map(({title:I})=>I).join();return v=new Map,E.map(I=>{let k=JSON.stringify([M,I.box,I.line,...j.map(({value:C})=>C(I))]),T=!v.has(k)&&_.get(k)||D(I);return v.set(k,T),T})}function b(E=Nt){let[{columns:j,empty:_},M]=[f[u],w()],I=(...C)=>d("tr",{class:"\
wide"},d("td",{colspan:j.length},C));x=E;let k=C=>d("button",{role:"tab","aria-selected":String(C===u),onclick:()=>z(C)},`${C} `,d("span",{class:"muted"},f[C].rows.length.toLocaleString("en")));B(l,Object.keys(f).map(k)),B(s,j.map(L));let T=M.length>E?`${(M.length-E).toLocaleString("en")} more`:!M.length&&_;Dt(He(o,j),[...y(M.slice(0,E)),...T?[I(T)]:[]]),O()}function S(){i.scrollTop+2*i.clientHeight>
i.scrollHeight&&x<f[u].rows.length&&b(2*x)}function O(){for(let E of o.children)E.classList.toggle("selected",E.dataset.box===String(h))}function z(E){u=E,b(),i.scrollTop=0}return{element:p,open:z,all:()=>f,update(E){f=r(on(e,t,E)),f[u]||(u="Copies"),b(Math.max(x,Nt))},select(E){h=E;let j=w().findIndex(k=>E!==null&&k.box===E);j>=x&&j<Ia&&b(j+Nt),O();let _=o.querySelector(".selected"),[M,I]=[i.scrollTop+
s.offsetHeight,i.scrollTop+i.clientHeight];_&&(_.offsetTop<M||_.offsetTop+_.offsetHeight>I)&&(i.scrollTop=_.offsetTop-i.clientHeight/2)}}}var jo={current:"What happens today: each node keeps the file's layout if the target allows it",propagate:"Greedy, as in XLA: spread the pins, then the heaviest kernels' layouts",optimal:"The least that can be copied under this target's model",tuned:"The changes that tuning chose"},Ho=e=>["current","propagate","optimal"].every(t=>se(e,t));function Da({change:e,fails:t}){return e!==0&&d("span",{class:`\
change ${e>0||t?"worse":"better"}`},xe(e))}function Fa({bytes:e,moved:t,padding:n}){return d("span",{class:"row padding"},`${e>t?"with":"+"} ${J(n)} padding`)}function ja(e,t){return[[d("span",{class:"strategy"},e),d("b",{},"\u2026"),t&&"\xA0"].map(r=>r&&d("span",{class:"row"},r)),d("span",{class:"bar"})]}function Wo(e,{editable:t,act:n,fastest:r,fullScreen:s}){let o=new Map(Object.keys(jo).map(g=>[
g,d("button",{class:"total","data-strategy":g,onclick:()=>n({action:"strategy",name:g})})])),l=d("select",{"aria-label":"Target",onchange:()=>n({action:"target",name:l.value})}),i=d("select",{"aria-label":"Pins",onchange:()=>n({action:"pinned",name:i.value==="yours"})},["yours","none"].map(g=>d("option",{},g))),[a,p]=[d("label",{},"Target",l),d("label",{},"Pins",i)],c=d("button",{onclick:()=>n({action:"\
redo"})},"Redo"),f=d("button",{onclick:()=>n({action:"undo"})},"Undo"),u=d("button",{onclick:()=>n({action:"reset"})},"Reset"),h=Ie({type:"number",min:0,max:e.configs-1,placeholder:`0 to ${e.configs-1}`},({value:g})=>g&&n({action:"config",number:Number(g)})),[x,v]=[d("div",{class:"muted"}),d("div",{class:"muted baseline"})];return{element:d("header",{},d("div",{class:"model"},d("h1",{title:e.about},
e.model),d("div",{class:"muted about"},e.about),x,v),d("div",{class:"totals",role:"group","aria-label":"Strategies"},[...o.values()],r),d("div",{class:"settings"},t&&e.configs>0&&d("label",{},"Config",h),a,p,t&&d("div",{},f,c,u)),s),update(g){let w=Math.max(1,...g.totals.map(L=>L.moved+L.padding)),$=g.totals.some(L=>L.padding>0);o.forEach((L,D)=>{let y=se(g,D);if(L.setAttribute("aria-pressed",D===
g.strategy),L.hidden=D==="tuned"&&(!y||!!g.time?.fastest),!y){B(L,ja(D,$));return}L.title=`${jo[y.strategy]}.
${y.bytes.toLocaleString("en")} bytes, ${y.verdict}.`;let b=["moved","padding"].map(S=>{let O=d("span",{class:S});return O.style.width=`${100*y[S]/w}%`,O});B(L,d("span",{class:"row"},d("span",{class:"strategy"},y.strategy),y.fails?d("span",{class:"change worse"},"\u26A0 fails"):y.count),d("span",{class:"row"},d("b",{},y.cost),Da(y)),$&&Fa(y),d("span",{class:"bar"},b))}),Pe(h,String(g.config??"")),
[x.textContent,x.hidden]=[`bytes at ${e.sizes}`,!e.sizes],[v.textContent,v.hidden]=[`as written, without pins: ${g.baseline}`,!g.baseline],l.length!==g.targets.length&&B(l,g.targets.map(L=>d("option",{value:L},L))),[a.hidden,p.hidden]=[g.targets.length<2,!g.hadPins],[l.value,i.value]=[g.target,g.pins.length?"yours":"none"],c.disabled=!g.canRedo,l.title=g.targetAbout,f.disabled=!g.canUndo,u.disabled=
!g.canReset}}}function Uo(e,t,{onSwitch:n,onClosePanel:r}){let o=["Code","Drawing"].map(w=>d("button",{role:"tab",title:`${w} (v)`,onclick:()=>h(w)},w)),l=d("div",{class:"views",role:"tablist","aria-label":"Views"},o),[i,a,p]=[t.code?.opens?"Code":"Drawing",!1,!1],c=()=>i==="Code"&&!!t.code,f=()=>!c()||a||p;function u(){[e.dataset.view,e.dataset.panel]=[c()?"Code":"Drawing",String(f())],l.hidden=!t.code;for(let w of o)
w.setAttribute("aria-selected",String(w.textContent===e.dataset.view))}function h(w){w!==e.dataset.view&&(i=w,u(),n())}function x(){a=!f(),p&&r(),u()}let v=()=>e.matches(":fullscreen"),m=()=>v()?document.exitFullscreen():e.requestFullscreen(),g=d("button",{class:"full-screen",title:"Full screen (F)","aria-label":"Full screen",onclick:m},d("span"));return g.hidden=!document.fullscreenEnabled,u(),{element:l,
fullScreen:g,isCode:c,show:h,update:u,showPanel(){a||=!f(),u()},select(w){p=w,u()},ofDrawing:w=>({...w,isShown:()=>!c(),run(){h("Drawing"),w.run()}}),commands:[{key:"v",title:"Switch between code and drawing",run:()=>h(c()?"Drawing":"Code"),isEnabled:()=>!!t.code},{key:"o",label:"Details",title:"Details",run:x,isOn:f,isShown:c,isEnabled:c},{key:"F",title:"Full screen",run:m,isEnabled:()=>document.
fullscreenEnabled}]}}var Ha=["pin","unpin","undo","redo","apply"],Wa=["c","[","]","f","u","d"];function Go(e,t){let{scene:n,editable:r,request:s}=t,[o,l,i,a,p]=[null,null,null,null,0],c=d("div",{class:"explorer",tabindex:-1}),[f,u,h]=[Ze(n),Nn(),uo()],{ask:x,element:v}=fo(c,t.request),m=Co(n,f,Qo),{drawing:g,goTo:w}=m,$=Uo(c,n,{onSwitch:oe,onClosePanel:()=>m.select(null)}),L=Zn(n,{goTo:w,showDrawing:()=>$.show("Drawin\
g")}),D=()=>($.isCode()?L:g).focus(),y=Po(n,{onMatches:ge,goTo:w,onLeave:D}),b=Do({onStep:Ee,showOptimum:()=>R({action:"strategy",name:"optimal"})}),S=so(n,{state:()=>o??t.state(),editable:r,act:R,onSwitch:_t}),O=Wo(n,{editable:r,act:R,fastest:S.card,fullScreen:$.fullScreen}),z=Ht(u,n),E=Fo(n,f,w,S.tables),j=r?Qt(n,{ask:x,act:R,showError:A=>h.show(A,!0)}):null,_=[y,z,E],[M,I]=[d("div",{class:"page"}),
d("div")],k=d("div",{class:"findings",role:"group","aria-label":"Findings"}),T=d("aside",{"aria-label":"Details"},M,j?.element),C=(A,W,U)=>({key:A,title:U,run:()=>R({action:W})}),P=io(c,y,[{key:"/",title:"Search",run:y.focus},...Ro(c,{showDrawing:()=>$.show("Drawing"),showPanel:$.showPanel}),...m.commands.map(A=>Wa.includes(A.key)?$.ofDrawing(A):A),$.ofDrawing({key:"w",label:"Watch",title:"Watch p\
ropagation",run:re,isOn:b.isOpen,isEnabled:()=>o.hasSteps}),{key:",",title:"Previous step",run:()=>b.step(-1),isEnabled:b.isOpen},{key:".",title:"Next step",run:()=>b.step(1),isEnabled:b.isOpen},...r?[C("z","undo","Undo"),C("Z","redo","Redo")]:[],...S.commands,$.ofDrawing({label:"SVG",title:"Download the drawing",run:Zo}),...$.commands]);P.element.prepend($.element);let H=[b.element,g.element,S.legend,
z.element,E.element],F=d("div",{class:"stage"},L.element,d("div",{class:"drawn"},H));F.append(h.element,v),c.append(O.element,I,P.element,d("main",{},F,T),P.help),c.addEventListener("input",h.clearError),ao(c);async function R(A){let W=o,U=await x(A),fe=!U.error&&!U.stopped;fe||O.update(o);let X=fe&&Ha.includes(A.action)&&o!==W&&i,le=[U.message,U.stopped&&"Stopped. The plan is as it was.",X&&tt(X)];
return X?.failure&&le.reverse(),h.show(U.error??le.filter(Boolean).join(" "),!!(U.error||X?.failure)),fe}function G(A){l=Wt(o,u,{changes:i,editedBox:m.selected(),settled:A}),g.paint(A?l:S.painted(l))}function ne(){if(!$.isCode())return;let A=o.time?.measured?.total?o.time.measured:null;L.update(o,A,S.painted(l)!==l)}function oe(){let A=m.selected();b.isOpen()&&re(),ne(),$.isCode()?L.select(A):A!==
null&&m.reveal(A),P.update(),Ce(!1),c.querySelector(".views:focus-within")||D()}function ge(A,W){m.mark(A,W),L.mark(A)}function Re(){if($.isCode()&&k.parentElement!==L.above&&L.above.append(k),a===o.findings)return;a=o.findings;let A=(o.findings??[]).map(W=>ae(W,{goTo:w,act:R,editable:r,showPlan:er}));kt(k,()=>B(k,A))}function _t(){b.close(),G(null);for(let A of[S,P,E])A.update(o);ne()}async function re(){
if(b.isOpen())return b.close(),Ee(null);if(!(o.isReplayed||o.strategy==="propagate")&&!await R({action:"strategy",name:"propagate"}))return;let[W,{steps:U}]=[o,await x({action:"steps"})];U?.length&&W===o?b.open(U,o):h.show("There are no steps to show for this graph."),P.update()}function Ee(A){G(A),m.light([A?.box==null?[]:[A.box]]),A?.box!=null&&m.reveal(A.box,!0)}function Xo(){return $.isCode()&&
L.copy()}let Jo=_o(c,{drawing:g,legend:z,tables:E,codeNow:Xo,stateNow:()=>o});function Zo(){let A=g.whole(Yt);A?$e(`${n.model}.svg`,A,"image/svg+xml"):h.show("The drawing is too large for one file. Fold it, or show only the copies.",!0)}function Qo(A){h.clearError(),$.select(A!==null),$.isCode()&&L.select(A),E.select(A),P.update(),Ce(!0)}function er(A){return R(A==="unpinned"?{action:"unpin"}:{action:"\
strategy",name:A})}async function Ce(A){let[W,U]=[++p,m.selected()],X={scene:n,state:o,paint:l,changes:i,links:f,navigation:m,editable:r,ask:x,act:R,price:(ye,Be)=>t.request({action:"price",key:ye,layout:Be}),goTo:w,request:s};Re();let le=U===null&&[!$.isCode()&&k,un(X)];if(U!==null){let{details:ye,record:Be,error:Rt,stopped:ir}=await x({action:"details",box:U});if(W!==p||ir)return;if(Rt)return h.
show(Rt,!0);if(!Be)return;let lr=ye?.copies.length?ye.copies:ye?.results??[],Bt=cr=>lr.flatMap(({chains:dr})=>dr[cr]??[]);b.isOpen()||m.light([Bt(0),Bt(1)]),le=An(U,Be,ye,X)}A&&M.matches(":focus-within")&&D(),A?B(M,le).scrollTop=0:kt(M,()=>B(M,le))}function tr(A){let W=({kind:X,name:le})=>`${X} ${le}`,[U,fe]=[n.boxes,new Map(A.boxes.map((X,le)=>[W(X),le]))];return Object.assign(n,A),Object.assign(
f,Ze(n)),X=>U[X]?fe.get(W(U[X])):void 0}function nr(){$.show("Drawing"),E.open("Notices")}function zt(A){let W=o;if(!(W===t.state()&&!A)){o=t.state(),A&&m.changeScene(()=>tr(A)),i=W&&!A?qt(W,o):null,b.close(),u.update(o),G(null),$.update(),ne();for(let U of[m,S,P,j,...W&&!A?[]:_])U?.update(o);O.update(o),B(I,po(o,w,nr)),W||Ce(!1),requestAnimationFrame(()=>setTimeout(or,0,o,W))}}async function or(A,W){
if(A!==o)return;if(W)for(let fe of _)fe.update(o);let U=W?null:o.time?.measured?.opensAt;U!=null&&m.selected()===null&&m.reveal(U),W&&Ce(!1),(r||!Ho(o))&&await rr(A),W&&r&&A===o&&t.request({action:"still"})}async function rr(A){let{totals:W,findings:U}=await x({action:"totals"});A!==o||!W||(Object.assign(o,{totals:W,findings:U}),O.update(o),m.selected()===null?Ce(!1):Re())}e.attachShadow({mode:"op\
en"}).append(Wn(),c);let[sr,ar]=[Un(c),co(c,D)];return zt(),{refresh:zt,goTo:w,dispose(){sr(),ar(),Jo(),b.close(),g.dispose()}}}var Ua="max(100vh - 130px, 480px)";function Vo(e){return window.self===window.top?`min(${e}px, ${Ua})`:`${e}px`}function Ko(e,t){let n=`.${e.get("_marker")}`,r=d("style",{},`${n}, .jp-OutputArea-child:has(${n}) { display: none !important; }`),s=d("div",{class:"layoutlab","data-lm-suppress-shortcuts":"true"});return t.replaceChildren(r,s),s}function Ga(e,t,n){if(t.length+n.length===0)return e;let[r,s]=[new Set(t),[]],o=0,l=()=>{for(;n[o]?.[0]===s.length;)s.push(n[o++][1])};return e.forEach((i,a)=>{l(),r.has(a)||s.push(i)}),l(),s}function qo(e,t){let{head:n,orders:r=[],padded:s=[],removed:o=[],added:l=[]}=t??{},i={...e,orders:[...e.orders],tensorOrders:e.tensorOrders.slice()};for(let[c,f]of r)i.tensorOrders[c]=i.orders.push(f)-1;let a=new Set(
r.map(([c])=>c)),p=e.padded.filter(({tensor:c})=>!a.has(c));return i.padded=[...p,...s].sort((c,f)=>c.tensor-f.tensor),{...i,copies:Ga(e.copies,o,l),...n}}var Yo=["_scene","_whole","_state"];function Va({model:e,el:t}){let n=new Map,r=Math.random().toString(36).slice(2),[s,o,l,i,a]=[0,!1,{},null,null];function p(w,$){let L=`${r}-${s++}`,D=new Promise(y=>n.set(L,{resolve:y,onProgress:$}));return e.send({...w,id:L}),D}async function c(){for(o=!0;n.size>0;)await p({action:"poll"});o=!1}function f(w){let $=n.get(w.id);$&&("progress"in w?($.onProgress?.(
w.progress),o||c()):(n.delete(w.id),$.resolve(w)))}function u(){let w=l;if(l=Object.fromEntries(Yo.map($=>[$,e.get($)])),l._whole!==w._whole&&(i=JSON.parse(l._whole)),l._whole!==w._whole||l._state!==w._state){let{patch:$,extras:L}=JSON.parse(l._state);a={...qo(i,$),...L}}return l._scene!==w._scene&&It(JSON.parse(l._scene))}let h=()=>m.refresh(u()),[x,v]=[u(),Ko(e,t)];v.style.height=Vo(x.height);let m=Go(
v,{scene:x,state:()=>a,request:p,editable:!0}),g=[...Yo.map(w=>[`change:${w}`,h]),["msg:custom",f]];for(let[w,$]of g)e.on(w,$);return()=>{for(let[w,$]of g)e.off(w,$);m.dispose()}}var mp={render:Va};export{mp as default};
